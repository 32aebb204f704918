// Cooperative matrices. Each lane holds a run of the elements, which are counted row by row.

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint32_t op_matrix_length = 4460;
constexpr std::uint32_t signed_result = 0x8;
constexpr std::uint32_t saturating_sums = 0x10;

/// Where a matrix is in memory.
struct MatrixPlace {
  std::uint32_t pointer;
  std::uint32_t stride;
  bool by_columns;
};

/// Calls `access(address, operands)` for each element that this lane holds.
template <class Access>
void for_each_element(Module& module, const Type& matrix, const MatrixPlace& place,
                      const Access& access) {
  Builder& builder = module.builder();
  const Math math = module.math(word);
  const Pointer pointer = module.pointer(place.pointer);
  if (pointer.into != Pointer::Into::memory || matrix.sides[0] == 0)
    throw Unsupported("a cooperative matrix that is stored in a local");
  Address address = pointer.whole_address();
  address.subscripts.push_back({Subscript::Kind::relative, 32, pointer.cursor.type->bytes});
  address.subscripts.push_back({Subscript::Kind::relative, 32, matrix.scalar.bytes});
  const Row lane = module.built_in(SpvBuiltInSubgroupLocalInvocationId).front();
  const Row first = math(SpvOpIMul, lane, builder.constant(matrix.length));
  for (std::uint64_t at = 0; at < matrix.length; ++at) {
    // If there are more lanes than elements, the spare ones hold copies.
    const Row element = math(SpvOpUMod, math(SpvOpIAdd, first, builder.constant(at)),
                             math[matrix.sides[0] * matrix.sides[1]]);
    Row major = math(SpvOpUDiv, element, math[matrix.sides[1]]);
    Row minor = math(SpvOpUMod, element, math[matrix.sides[1]]);
    if (place.by_columns) std::swap(major, minor);
    Rows operands = pointer.rows;
    operands.insert(operands.end(), {math(SpvOpIMul, major, module.row(place.stride)), minor});
    access(address, std::move(operands));
  }
}

/// `rest` has the two operands that follow the pointer and any matrix, and then memory operands.
MatrixPlace place_of(Module& module, const Instruction& each, shader::Operands rest) {
  if (rest.size() < 2) throw Unsupported("a cooperative matrix with no stride");
  const bool is_nvidias = each.opcode >= SpvOpTypeCooperativeMatrixNV;
  const std::uint64_t layout = module.constant(rest[is_nvidias ? 1 : 0]);
  if (layout > 1) throw Unsupported("a cooperative matrix that is neither by rows nor by columns");
  return {each.operands[0], rest[is_nvidias ? 0 : 1], layout == 1};
}

bool is_non_private(shader::Operands rest) {
  return rest.size() > 2 && (rest[2] & SpvMemoryAccessNonPrivatePointerMask) != 0;
}

void lower_matrix_load(Module& module, const Instruction& each) {
  const Type& matrix = module.type(each.type);
  const shader::Operands rest = each.operands.subspan(1);
  Rows elements;
  for_each_element(module, matrix, place_of(module, each, rest), [&](auto address, Rows in) {
    Op& op = emit_access(module, each.operands[0], ops::Load{address, {{0, matrix.scalar.bytes}}},
                         std::move(in), module.builder().temporaries(1));
    op.is_coherent |= is_non_private(rest);
    elements.push_back(op.out.front());
  });
  module.define(each, std::move(elements));
}

void lower_matrix_store(Module& module, const Instruction& each) {
  const Type& matrix = *module.value(each.operands[1]).type;
  const shader::Operands rest = each.operands.subspan(2);
  const Rows elements = module.rows(each.operands[1]);
  std::size_t next = 0;
  for_each_element(module, matrix, place_of(module, each, rest), [&](auto address, Rows in) {
    in.push_back(elements.at(next++));
    emit_access(module, each.operands[0], ops::Store{address, {{0, matrix.scalar.bytes}}},
                std::move(in), {})
        .is_coherent |= is_non_private(rest);
  });
}

Opcode addition_of(shader::Scalar sum, std::uint32_t flags) {
  if (sum.is_real()) return SpvOpFAdd;
  if ((flags & saturating_sums) == 0) return SpvOpIAdd;
  return (flags & signed_result) != 0 ? Helper::signed_saturating_add
                                      : Helper::unsigned_saturating_add;
}

void lower_multiply_add(Module& module, const Instruction& each) {
  const Type& result = module.type(each.type);
  const Type& left = *module.value(each.ids[0]).type;
  const std::uint32_t flags = each.operands.size() > 3 ? each.operands[3] : 0;
  const auto has_sign = [&](std::size_t operand, shader::Scalar type) {
    return each.opcode == SpvOpCooperativeMatrixMulAddNV
               ? type.kind == shader::Scalar::Kind::signed_integer
               : (flags >> operand & 1) != 0;
  };
  // Reals are added up as floats at least, and rounded to a shorter result once.
  const bool is_real = result.scalar.is_real();
  const shader::Scalar sum = is_real && result.scalar.bytes < 4 ? single : result.scalar;
  ops::MatrixProduct product{result.sides[0],
                             result.sides[1],
                             left.sides[1],
                             {},
                             *Arithmetic::find(is_real ? SpvOpFMul : SpvOpIMul, sum, sum),
                             *Arithmetic::find(addition_of(sum, flags), sum, sum)};
  const std::array<std::array<std::uint32_t, 2>, 3> sides{
      {{product.m, product.k}, {product.k, product.n}, result.sides}};
  Rows in;
  for (std::size_t operand = 0; operand < 3; ++operand) {
    const Type& type = *module.value(each.ids[operand]).type;
    if (type.sides != sides[operand] || product.k == 0)
      throw Unsupported("a product of cooperative matrices whose sides disagree");
    const SpvOp widen = is_real                          ? SpvOpFConvert
                        : has_sign(operand, type.scalar) ? SpvOpSConvert
                                                         : SpvOpUConvert;
    product.rows[operand] = static_cast<std::uint32_t>(type.rows);
    for (const Row row : module.rows(each.ids[operand]))
      in.push_back(type.scalar == sum ? row : module.math(type.scalar).convert(widen, row, sum));
  }
  Rows elements = module.builder().results_of(product, std::move(in), result.rows);
  if (sum != result.scalar)
    for (Row& row : elements) row = module.math(sum).convert(SpvOpFConvert, row, result.scalar);
  module.define(each, std::move(elements));
}

}  // namespace

bool lower_matrix(Module& module, const Instruction& instruction) {
  void (*lower_it)(Module&, const Instruction&) = nullptr;
  switch (instruction.opcode) {
    case SpvOpCooperativeMatrixLoadNV:
    case shader::newer::op_matrix_load: lower_it = lower_matrix_load; break;
    case SpvOpCooperativeMatrixStoreNV:
    case shader::newer::op_matrix_store: lower_it = lower_matrix_store; break;
    case SpvOpCooperativeMatrixMulAddNV:
    case shader::newer::op_matrix_multiply_add: lower_it = lower_multiply_add; break;
    case SpvOpCooperativeMatrixLengthNV:
    case op_matrix_length:
      module.define(instruction,
                    {module.builder().constant(module.type(instruction.operands[0]).length)});
      return true;
    default: return false;
  }
  module.note_subgroup_use(true);
  module.builder().emit(ops::RequireSubgroup{}, {});
  lower_it(module, instruction);
  return true;
}

}  // namespace vkbench::interpreter
