// SPIR-V's own arithmetic, in terms of operations on scalars.

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

/// The product of two matrices, each of them column by column. A vector is one row or one column.
Rows product_of(const Math& math, const Rows& left, const Rows& right, std::size_t inner) {
  const std::size_t height = left.size() / inner;
  Rows product;
  for (std::size_t column = 0; column < right.size() / inner; ++column) {
    for (std::size_t row = 0; row < height; ++row) {
      Rows across;
      for (std::size_t at = 0; at < inner; ++at) across.push_back(left[at * height + row]);
      product.push_back(math.dot(across, std::span(right).subspan(column * inner, inner)));
    }
  }
  return product;
}

/// The low halves of the results, and then the high ones.
Rows lower_widening(const Math& math, std::uint32_t opcode, const Rows& left, const Rows& right) {
  Rows halves(2 * left.size());
  for (std::size_t at = 0; at < left.size(); ++at) {
    const Row a = left[at];
    const Row b = right.at(at);
    Row& low = halves[at];
    Row& high = halves[left.size() + at];
    if (opcode == SpvOpIAddCarry) {
      low = math(SpvOpIAdd, a, b);
      high = math(SpvOpULessThan, low, a);
    } else if (opcode == SpvOpISubBorrow) {
      low = math(SpvOpISub, a, b);
      high = math(SpvOpULessThan, a, b);
    } else {
      low = math(SpvOpIMul, a, b);
      high = math(opcode == SpvOpUMulExtended ? Helper::unsigned_high : Helper::signed_high, a, b);
    }
  }
  return halves;
}

Rows lower_field_insertion(Module& module, const Instruction& each) {
  const Math math = module.math(module.scalar_of(each.ids[0]));
  const Row offset = module.row(each.ids[2]);
  const Row mask = math(Helper::field_mask, offset, module.row(each.ids[3]));
  const Rows inserted = module.rows(each.ids[1]);
  Rows results = module.rows(each.ids[0]);
  for (std::size_t at = 0; at < results.size(); ++at) {
    const Row kept = math(SpvOpBitwiseAnd, results[at], math(SpvOpNot, mask));
    const Row field = math(SpvOpBitwiseAnd, math(Helper::shift_out, inserted.at(at), offset), mask);
    results[at] = math(SpvOpBitwiseOr, kept, field);
  }
  return results;
}

Row lower_integer_dot(Module& module, const Instruction& each) {
  const Math math = module.math(module.type(each.type).scalar);
  const bool is_unsigned = each.opcode == SpvOpUDotKHR || each.opcode == SpvOpUDotAccSatKHR;
  const bool is_mixed = each.opcode == SpvOpSUDotKHR || each.opcode == SpvOpSUDotAccSatKHR;
  const auto widened = [&](std::uint32_t id, bool has_sign) {
    shader::Scalar type = module.scalar_of(id);
    Rows rows = module.rows(id);
    if (rows.size() == 1)
      rows = reinterpreted(module.builder(), rows, word, type = shader::Scalar{.bytes = 1});
    for (Row& row : rows)
      row = module.math(type).convert(has_sign ? SpvOpSConvert : SpvOpUConvert, row, math.type);
    return rows;
  };
  const Row sum =
      math.dot(widened(each.ids[0], !is_unsigned), widened(each.ids[1], !is_unsigned && !is_mixed));
  if (each.ids.size() < 3) return sum;
  return math(is_unsigned ? Helper::unsigned_saturating_add : Helper::signed_saturating_add, sum,
              module.row(each.ids[2]));
}

Rows lower_select(Module& module, const Instruction& each) {
  const Rows conditions = module.rows(each.ids[0]);
  const Rows otherwise = module.rows(each.ids[2]);
  Rows results = module.rows(each.ids[1]);
  const Math math = module.math(module.type(each.type).scalar);
  for (std::size_t at = 0; at < results.size(); ++at)
    results[at] = math(SpvOpSelect, conditions.at(conditions.size() > 1 ? at : 0), results[at],
                       otherwise.at(at));
  return results;
}

Rows lower_directed_rounding(Module& module, const Instruction& each, std::uint32_t mode) {
  Rows rows = module.rows(each.ids[0]);
  for (Row& row : rows)
    row = module.builder().apply(Helper::round_by_mode, module.scalar_of(each.ids[0]),
                                 module.type(each.type).scalar,
                                 {row, module.builder().constant(mode)});
  return rows;
}

Row lower_pointer_difference(Module& module, const Instruction& each) {
  const Math math = module.math(long_word);
  const Row bytes = math(SpvOpISub, module.row(each.ids[0]), module.row(each.ids[1]));
  const Type& pointer = *module.value(each.ids[0]).type;
  const std::uint64_t stride = module.index()
                                   .decoration(pointer.id, SpvDecorationArrayStride)
                                   .value_or(pointer.element->bytes);
  return math.convert(SpvOpSConvert, math(SpvOpSDiv, bytes, module.builder().constant(stride)),
                      module.type(each.type).scalar);
}

std::optional<Rows> lower_compound(Module& module, const Instruction& each) {
  const auto math = [&] { return module.math(module.scalar_of(each.ids[0])); };
  const auto rows = [&](std::size_t operand) { return module.rows(each.ids.at(operand)); };
  switch (each.opcode) {
    case SpvOpSelect: return lower_select(module, each);
    case SpvOpBitcast:
      return reinterpreted(module.builder(), rows(0), math().type, module.type(each.type).scalar);
    case SpvOpDot: return Rows{math().dot(rows(0), rows(1))};
    case SpvOpOuterProduct: return product_of(math(), rows(0), rows(1), 1);
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
      return product_of(math(), rows(0), rows(1), module.value(each.ids[0]).type->length);
    case SpvOpIAddCarry:
    case SpvOpISubBorrow:
    case SpvOpUMulExtended:
    case SpvOpSMulExtended: return lower_widening(math(), each.opcode, rows(0), rows(1));
    case SpvOpBitFieldInsert: return lower_field_insertion(module, each);
    case SpvOpSDotKHR:
    case SpvOpUDotKHR:
    case SpvOpSUDotKHR:
    case SpvOpSDotAccSatKHR:
    case SpvOpUDotAccSatKHR:
    case SpvOpSUDotAccSatKHR: return Rows{lower_integer_dot(module, each)};
    case SpvOpPtrDiff: return Rows{lower_pointer_difference(module, each)};
    case SpvOpAny:
    case SpvOpAll: {
      Row all = math()[each.opcode == SpvOpAll ? 1 : 0];
      for (const Row row : rows(0))
        all = math()(each.opcode == SpvOpAll ? SpvOpLogicalAnd : SpvOpLogicalOr, all, row);
      return Rows{all};
    }
    case SpvOpFConvert:
      if (const auto mode = module.index().decoration(each.result, SpvDecorationFPRoundingMode))
        return lower_directed_rounding(module, each, *mode);
      return std::nullopt;
    default: return std::nullopt;
  }
}

SpvOp scalar_opcode(Module& module, const Instruction& each) {
  switch (each.opcode) {
    case SpvOpVectorTimesScalar:
    case SpvOpMatrixTimesScalar:
      return module.type(each.type).scalar.is_real() ? SpvOpFMul : SpvOpIMul;
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr: return SpvOpUConvert;
    case SpvOpPtrEqual: return SpvOpIEqual;
    case SpvOpPtrNotEqual: return SpvOpINotEqual;
    default: return static_cast<SpvOp>(each.opcode);
  }
}

}  // namespace

Rows reinterpreted(Builder& builder, const Rows& rows, shader::Scalar from, shader::Scalar to) {
  if (from.bytes == to.bytes) return rows;
  const shader::Scalar narrow{.bytes = std::min(from.bytes, to.bytes)};
  const Math wide{&builder, {.bytes = std::max(from.bytes, to.bytes)}};
  const std::size_t pieces = wide.type.bytes / narrow.bytes;
  const auto place = [&](std::size_t piece) { return builder.constant(piece * bits_of(narrow)); };
  Rows results;
  for (std::size_t at = 0; at < rows.size(); ++at) {
    if (from.bytes > to.bytes) {
      for (std::size_t piece = 0; piece < pieces; ++piece)
        results.push_back(wide.convert(
            SpvOpUConvert, wide(SpvOpShiftRightLogical, rows[at], place(piece)), narrow));
      continue;
    }
    const Row piece = builder.apply(SpvOpUConvert, narrow, wide.type, {rows[at]});
    if (at % pieces == 0)
      results.push_back(piece);
    else
      results.back() = wide(SpvOpBitwiseOr, results.back(),
                            wide(SpvOpShiftLeftLogical, piece, place(at % pieces)));
  }
  return results;
}

bool lower_by_component(Module& module, const Instruction& instruction, Opcode opcode,
                        shader::Operands ids) {
  if (ids.empty() || !Arithmetic::find(opcode, word, word)) return false;
  const Type& type = module.type(instruction.type);
  const Arithmetic arithmetic = *Arithmetic::find(opcode, module.scalar_of(ids[0]), type.scalar);
  std::vector<Rows> operands;
  for (const std::uint32_t id : ids) operands.push_back(module.rows(id));
  Rows results;
  for (std::size_t at = 0; at < type.rows; ++at) {
    Rows in;
    for (const Rows& rows : operands) in.push_back(rows.at(rows.size() > 1 ? at : 0));
    results.push_back(module.builder().apply(arithmetic, std::move(in)));
  }
  module.define(instruction, std::move(results));
  return true;
}

bool lower_arithmetic(Module& module, const Instruction& instruction) {
  if (std::optional<Rows> rows = lower_compound(module, instruction)) {
    module.define(instruction, *std::move(rows));
    return true;
  }
  return lower_by_component(module, instruction, scalar_opcode(module, instruction),
                            instruction.ids);
}

}  // namespace vkbench::interpreter
