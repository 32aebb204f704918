// Instructions that only rearrange scalars.

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint64_t largest_value = 1 << 20;

Rows filled(const Type& type, Row row) {
  if (type.rows > largest_value) throw Unsupported("a value of over a million scalars");
  return Rows(type.rows, row);
}

/// The part of `rows` that a list of literal indices leads to.
std::span<Row> part_of(Module& module, const Type& type, Rows& rows, shader::Operands indices) {
  Cursor cursor{&module.index(), &type, Cursor::Layout::rows};
  for (const std::uint32_t index : indices) cursor = cursor.child(index);
  if (cursor.offset + cursor.type->rows > rows.size())
    throw Unsupported("a constant index past the end of a value");
  return std::span(rows).subspan(cursor.offset, cursor.type->rows);
}

Rows constructed(Module& module, const Instruction& each) {
  const Type& type = module.type(each.type);
  if (type.sides[0] != 0) return filled(type, module.row(each.ids.at(0)));
  Rows all;
  all.reserve(filled(type, 0).size());
  for (const std::uint32_t id : each.ids)
    std::ranges::copy(module.rows(id), std::back_inserter(all));
  return all;
}

Rows shuffled(Module& module, const Instruction& each) {
  Rows both = module.rows(each.operands[0]);
  std::ranges::copy(module.rows(each.operands[1]), std::back_inserter(both));
  Rows chosen;
  for (const std::uint32_t index : each.operands.subspan(2))
    chosen.push_back(index < both.size() ? both[index] : module.builder().undefined());
  return chosen;
}

/// For each component of a vector, whether the index picks it.
Rows picked_by(Module& module, std::uint32_t index, std::size_t components) {
  Builder& builder = module.builder();
  const Math math = module.math(module.scalar_of(index));
  const Subscript subscript{Subscript::Kind::bounded, bits_of(math.type), 1, components};
  builder.results_of(ops::Locate{{0, {subscript}}, true}, {builder.constant(0), module.row(index)},
                     1);
  Rows picked;
  for (std::size_t at = 0; at < components; ++at)
    picked.push_back(math.test(SpvOpIEqual, module.row(index), builder.constant(at)));
  return picked;
}

Rows lower_dynamic(Module& module, const Instruction& each) {
  Rows vector = module.rows(each.ids[0]);
  const Rows picked = picked_by(module, each.ids.back(), vector.size());
  const Math math = module.math(module.scalar_of(each.ids[0]));
  Row extracted = vector.at(0);
  for (std::size_t at = 0; at < vector.size(); ++at) {
    if (each.opcode == SpvOpVectorInsertDynamic)
      vector[at] = math(SpvOpSelect, picked[at], module.row(each.ids[1]), vector[at]);
    else
      extracted = math(SpvOpSelect, picked[at], vector[at], extracted);
  }
  return each.opcode == SpvOpVectorInsertDynamic ? vector : Rows{extracted};
}

Rows transposed(const Rows& matrix, std::size_t columns) {
  Rows result;
  const std::size_t height = matrix.size() / columns;
  for (std::size_t row = 0; row < height; ++row)
    for (std::size_t column = 0; column < columns; ++column)
      result.push_back(matrix[column * height + row]);
  return result;
}

std::optional<Rows> rearranged(Module& module, const Instruction& each) {
  Builder& builder = module.builder();
  const shader::Operands operands = each.operands;
  switch (each.opcode) {
    case SpvOpUndef: return filled(module.type(each.type), builder.undefined());
    case SpvOpConstantNull: return filled(module.type(each.type), builder.constant(0));
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct: return constructed(module, each);
    case SpvOpCopyLogical: return module.rows(operands[0]);
    case SpvOpVectorShuffle: return shuffled(module, each);
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: return lower_dynamic(module, each);
    case SpvOpTranspose:
      return transposed(module.rows(operands[0]), module.value(operands[0]).type->length);
    case SpvOpCompositeExtract: {
      Rows rows = module.rows(operands[0]);
      const auto part = part_of(module, *module.value(operands[0]).type, rows, operands.subspan(1));
      return Rows(part.begin(), part.end());
    }
    case SpvOpCompositeInsert: {
      Rows rows = module.rows(operands[1]);
      const Rows inserted = module.rows(operands[0]);
      const auto part = part_of(module, module.type(each.type), rows, operands.subspan(2));
      for (std::size_t at = 0; at < part.size(); ++at) part[at] = inserted.at(at);
      return rows;
    }
    default: return std::nullopt;
  }
}

}  // namespace

bool lower_composite(Module& module, const Instruction& instruction) {
  if (instruction.opcode == SpvOpCopyObject || instruction.opcode == SpvOpExpectKHR) {
    Value copy = module.value(instruction.operands[0]);
    if (copy.type->storage == SpvStorageClassInput)
      copy.pointer = module.pointer(instruction.operands[0]);
    module.define(instruction.result, std::move(copy));
    return true;
  }
  std::optional<Rows> rows = rearranged(module, instruction);
  if (!rows) return false;
  module.define(instruction, *std::move(rows));
  return true;
}

}  // namespace vkbench::interpreter
