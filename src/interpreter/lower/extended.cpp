// GLSL.std.450, in terms of operations on scalars.

#include <fmt/core.h>

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

Rows combined(const Math& math, Opcode opcode, Rows vector, const Rows& other) {
  for (std::size_t at = 0; at < vector.size(); ++at)
    vector[at] = math(opcode, vector[at], other.at(other.size() > 1 ? at : 0));
  return vector;
}

Row length_of(const Math& math, const Rows& vector) {
  return math(GLSLstd450Sqrt, math.dot(vector, vector));
}

Rows cross_product(const Math& math, const Rows& a, const Rows& b) {
  Rows product;
  for (const auto& [i, j] : {std::pair(1, 2), {2, 0}, {0, 1}})
    product.push_back(
        math(SpvOpFSub, math(SpvOpFMul, a.at(i), b.at(j)), math(SpvOpFMul, b.at(i), a.at(j))));
  return product;
}

Rows refracted(const Math& math, const Rows& incident, const Rows& normal, Row eta) {
  const Row cosine = math.dot(normal, incident);
  const Row sine_squared = math(SpvOpFSub, math[1], math(SpvOpFMul, cosine, cosine));
  const Row k = math(SpvOpFSub, math[1], math(SpvOpFMul, math(SpvOpFMul, eta, eta), sine_squared));
  const Row scale = math(SpvOpFAdd, math(SpvOpFMul, eta, cosine), math(GLSLstd450Sqrt, k));
  const Row is_reflected = math.test(SpvOpFOrdLessThan, k, math[0]);
  Rows ray = combined(math, SpvOpFSub, combined(math, SpvOpFMul, incident, {eta}),
                      combined(math, SpvOpFMul, normal, {scale}));
  for (Row& row : ray) row = math(SpvOpSelect, is_reflected, math[0], row);
  return ray;
}

Row cofactor_of(const Math& math, const Rows& matrix, std::size_t side, std::size_t at);

Row determinant_of(const Math& math, const Rows& matrix, std::size_t side) {
  if (side == 1) return matrix.at(0);
  Rows cofactors;
  for (std::size_t at = 0; at < side; ++at)
    cofactors.push_back(cofactor_of(math, matrix, side, at));
  return math.dot(std::span(matrix).first(side), cofactors);
}

Row cofactor_of(const Math& math, const Rows& matrix, std::size_t side, std::size_t at) {
  Rows minor;
  for (std::size_t other = 0; other < side * side; ++other)
    if (other / side != at / side && other % side != at % side) minor.push_back(matrix.at(other));
  const Row determinant = determinant_of(math, minor, side - 1);
  return (at / side + at % side) % 2 == 0 ? determinant : math(SpvOpFNegate, determinant);
}

Rows inverse_of(const Math& math, const Rows& matrix, std::size_t side) {
  Rows adjugate;
  for (std::size_t at = 0; at < side * side; ++at)
    adjugate.push_back(cofactor_of(math, matrix, side, at % side * side + at / side));
  return combined(math, SpvOpFDiv, adjugate, {determinant_of(math, matrix, side)});
}

/// How a vector of floats is packed into a word.
struct Packing {
  shader::Scalar field;
  double least = 0;  ///< The range of a normalised field is from this to 1

  double scale() const {
    return static_cast<double>(low_bits(bits_of(field) - (least < 0 ? 1 : 0)));
  }
};

Rows packed(Builder& builder, Rows vector, const Packing& packing) {
  const Math math{&builder, single};
  for (Row& row : vector) {
    if (packing.field.is_real()) {
      row = math.convert(SpvOpFConvert, row, packing.field);
      continue;
    }
    const Row clamped = math(GLSLstd450FClamp, row, math[packing.least], math[1]);
    const Row whole = math(GLSLstd450RoundEven, math(SpvOpFMul, clamped, math[packing.scale()]));
    row =
        math.convert(packing.least < 0 ? SpvOpConvertFToS : SpvOpConvertFToU, whole, packing.field);
  }
  return reinterpreted(builder, vector, packing.field, word);
}

Rows unpacked(Builder& builder, const Rows& packed_word, const Packing& packing) {
  const Math math{&builder, single};
  const Math field{&builder, packing.field};
  Rows vector = reinterpreted(builder, packed_word, word, packing.field);
  for (Row& row : vector) {
    if (packing.field.is_real()) {
      row = field.convert(SpvOpFConvert, row, single);
      continue;
    }
    const Row whole =
        field.convert(packing.least < 0 ? SpvOpConvertSToF : SpvOpConvertUToF, row, single);
    row = math(GLSLstd450FMax, math(SpvOpFDiv, whole, math[packing.scale()]), math[packing.least]);
  }
  return vector;
}

std::optional<Rows> lower_packing(Builder& builder, std::uint32_t function, const Rows& operand) {
  constexpr shader::Scalar byte{.bytes = 1};
  constexpr shader::Scalar pair{.bytes = 2};
  const shader::Scalar half = shader::Scalar::of(RealFormat::f16);
  switch (function) {
    case GLSLstd450PackSnorm4x8: return packed(builder, operand, {byte, -1});
    case GLSLstd450PackUnorm4x8: return packed(builder, operand, {byte});
    case GLSLstd450PackSnorm2x16: return packed(builder, operand, {pair, -1});
    case GLSLstd450PackUnorm2x16: return packed(builder, operand, {pair});
    case GLSLstd450PackHalf2x16: return packed(builder, operand, {half});
    case GLSLstd450PackDouble2x32: return reinterpreted(builder, operand, word, long_word);
    case GLSLstd450UnpackSnorm4x8: return unpacked(builder, operand, {byte, -1});
    case GLSLstd450UnpackUnorm4x8: return unpacked(builder, operand, {byte});
    case GLSLstd450UnpackSnorm2x16: return unpacked(builder, operand, {pair, -1});
    case GLSLstd450UnpackUnorm2x16: return unpacked(builder, operand, {pair});
    case GLSLstd450UnpackHalf2x16: return unpacked(builder, operand, {half});
    case GLSLstd450UnpackDouble2x32: return reinterpreted(builder, operand, long_word, word);
    default: return std::nullopt;
  }
}

/// modf and frexp, which give their second result in a structure or through a pointer.
Rows lower_split(Module& module, const Instruction& each, shader::Operands ids) {
  const std::uint32_t function = each.operands[1];
  const Math math = module.math(module.scalar_of(ids[0]));
  const shader::Scalar second = ids.size() > 1 ? module.value(ids[1]).type->element->scalar
                                               : module.type(each.type).members.at(1)->scalar;
  Rows firsts;
  Rows seconds;
  for (const Row row : module.rows(ids[0])) {
    if (function == GLSLstd450Modf || function == GLSLstd450ModfStruct) {
      seconds.push_back(math(GLSLstd450Trunc, row));
      firsts.push_back(math(Helper::fraction, row));
    } else {
      seconds.push_back(math.convert(Helper::exponent, row, second));
      firsts.push_back(math(Helper::mantissa, row));
    }
  }
  if (ids.size() > 1)
    store(module, ids[1], seconds);
  else
    firsts.insert(firsts.end(), seconds.begin(), seconds.end());
  return firsts;
}

std::optional<Rows> lower_function(Module& module, const Instruction& each, shader::Operands ids) {
  const Math math = module.math(module.scalar_of(ids[0]));
  Rows first = module.rows(ids[0]);
  const auto rows = [&](std::size_t operand) { return module.rows(each.ids.at(1 + operand)); };
  const auto converted = [&](std::size_t operand, Opcode opcode, shader::Scalar to) {
    Rows all = rows(operand);
    for (Row& row : all) row = module.math(module.scalar_of(ids[operand])).convert(opcode, row, to);
    return all;
  };
  switch (each.operands[1]) {
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct:
    case GLSLstd450Frexp:
    case GLSLstd450FrexpStruct: return lower_split(module, each, ids);
    case GLSLstd450Ldexp:
      return combined(math, GLSLstd450Ldexp, first, converted(1, SpvOpSConvert, word));
    case GLSLstd450Length: return Rows{length_of(math, first)};
    case GLSLstd450Distance:
      return Rows{length_of(math, combined(math, SpvOpFSub, first, rows(1)))};
    case GLSLstd450Normalize: return combined(math, SpvOpFDiv, first, {length_of(math, first)});
    case GLSLstd450Cross: return cross_product(math, first, rows(1));
    case GLSLstd450Determinant:
      return Rows{determinant_of(math, first, module.value(ids[0]).type->length)};
    case GLSLstd450MatrixInverse: return inverse_of(math, first, module.value(ids[0]).type->length);
    case GLSLstd450Refract:
      return refracted(math, first, rows(1), converted(2, SpvOpFConvert, math.type).at(0));
    case GLSLstd450Reflect: {
      const Row twice = math(SpvOpFMul, math[2], math.dot(rows(1), first));
      return combined(math, SpvOpFSub, first, combined(math, SpvOpFMul, rows(1), {twice}));
    }
    case GLSLstd450FaceForward: {
      const Row faces = math.test(SpvOpFOrdLessThan, math.dot(rows(2), rows(1)), math[0]);
      for (Row& row : first) row = math(SpvOpSelect, faces, row, math(SpvOpFNegate, row));
      return first;
    }
    default: return lower_packing(module.builder(), each.operands[1], first);
  }
}

}  // namespace

bool lower_extended(Module& module, const Instruction& instruction) {
  if (instruction.opcode != SpvOpExtInst) return false;
  const std::string_view set = module.set_of(instruction);
  if (set.starts_with("NonSemantic.")) return true;
  const std::uint32_t function = instruction.operands[1];
  const shader::Operands ids = instruction.operands.subspan(2);
  if (set == "GLSL.std.450" && function < GLSLstd450Count && !ids.empty()) {
    if (std::optional<Rows> rows = lower_function(module, instruction, ids)) {
      module.define(instruction, *std::move(rows));
      return true;
    }
    if (lower_by_component(module, instruction, static_cast<GLSLstd450>(function), ids))
      return true;
  }
  throw Unsupported(fmt::format("instruction {} of {}", function, set));
}

}  // namespace vkbench::interpreter
