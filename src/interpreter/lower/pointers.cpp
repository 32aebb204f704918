// Access chains, loads and stores.

#include <fmt/core.h>

#include <bit>
#include <numeric>

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

using Into = Pointer::Into;

void add_subscript(Module& module, Pointer& pointer, std::uint32_t index, Subscript::Kind kind,
                   std::uint64_t stride, std::uint64_t length = 0) {
  const std::optional<std::uint64_t> known = module.builder().constant_in(module.row(index));
  if (known && *known < length) {
    pointer.cursor.offset += *known * stride;
    return;
  }
  pointer.address.subscripts.push_back({kind, bits_of(module.scalar_of(index)), stride, length});
  pointer.rows.push_back(module.row(index));
}

void enter_member(Module& module, Value& value, std::uint32_t member) {
  Cursor& cursor = value.pointer->cursor;
  const shader::Index& index = module.index();
  value.is_coherent |= index.decoration(cursor.type->id, SpvDecorationCoherent, member) ||
                       index.decoration(cursor.type->id, SpvDecorationVolatile, member);
  // glslang calls the contents of an HLSL buffer @data.
  if (const auto names = index.names(cursor.type->id, member);
      !names.empty() && !names.front().starts_with('@'))
    value.variable = module.builder().keep(
        fmt::format("{}{}{}", value.variable, value.variable.empty() ? "" : ".", names.front()));
  cursor = cursor.child(member);
}

void enter(Module& module, Value& value, std::uint32_t index) {
  using enum Subscript::Kind;
  Pointer& pointer = *value.pointer;
  const Cursor outer = pointer.cursor;
  if (outer.type->opcode == SpvOpTypeStruct)
    return enter_member(module, value, static_cast<std::uint32_t>(module.constant(index)));
  pointer.cursor = outer.child(0);
  if (const std::uint64_t count = std::exchange(pointer.descriptors, 0); count > 0)
    add_subscript(module, pointer, index,
                  module.may_vary_descriptors() ? bounded : uniform_descriptor,
                  std::uint64_t{1} << view_shift, count);
  else if (outer.type->length > 0)
    add_subscript(module, pointer, index, bounded, outer.stride(), outer.type->length);
  else if (pointer.into == Into::memory)
    add_subscript(module, pointer, index, pointer.address.is_physical ? relative : open,
                  outer.stride());
  else
    throw Unsupported("a runtime array outside a buffer");
}

void lower_chain(Module& module, const Instruction& each) {
  Value value = module.value(each.ids[0]);
  value.pointer = module.pointer(each.ids[0]);
  value.rows.clear();
  std::span<const std::uint32_t> indices = std::span(each.ids).subspan(1);
  if (each.opcode == SpvOpPtrAccessChain || each.opcode == SpvOpInBoundsPtrAccessChain) {
    if (value.pointer->into != Into::memory) throw Unsupported("a variable pointer to a local");
    const Cursor& cursor = value.pointer->cursor;
    const auto stride = module.index().decoration(value.type->id, SpvDecorationArrayStride);
    add_subscript(module, *value.pointer, each.ids.at(1), Subscript::Kind::relative,
                  cursor.layout == Cursor::Layout::decorated ? stride.value_or(cursor.type->bytes)
                                                             : cursor.type->bytes);
    indices = indices.subspan(1);
  }
  for (const std::uint32_t index : indices) enter(module, value, index);
  value.type = &module.type(each.type);
  module.define(each.result, std::move(value));
}

/// The rows of a local variable, or part of one, that has no subscripts.
Rows rows_at(const Pointer& pointer) {
  Rows rows(pointer.cursor.type->rows);
  std::iota(rows.begin(), rows.end(), static_cast<Row>(pointer.rows[0] + pointer.cursor.offset));
  return rows;
}

template <class Access>
Op& emit_memory_access(Module& module, std::uint32_t id, shader::Operands memory_operands,
                       const Rows& stored, Rows loaded) {
  Pointer pointer = module.pointer(id);
  if (pointer.descriptors > 0) throw Unsupported("a copy of a whole array of descriptors");
  const std::uint32_t flags = memory_operands.empty() ? 0 : memory_operands[0];
  Access access{pointer.whole_address(), {}};
  pointer.cursor.offset = 0;
  pointer.cursor.add_parts(access.parts);
  // GLSL promises 16 bytes unless it is told otherwise, and no device needs more than it accesses.
  if ((flags & SpvMemoryAccessAlignedMask) != 0 && pointer.address.is_physical)
    access.address.alignment = std::bit_floor(std::max<std::uint64_t>(
        std::min<std::uint64_t>(memory_operands[1], pointer.cursor.type->bytes), 1));
  if (access.parts.size() != stored.size() + loaded.size())
    throw Unsupported("an access of another type than its pointer's");
  pointer.rows.insert(pointer.rows.end(), stored.begin(), stored.end());
  Op& op = emit_access(module, id, std::move(access), pointer.rows, std::move(loaded));
  op.is_coherent |=
      (flags & (SpvMemoryAccessVolatileMask | SpvMemoryAccessNonPrivatePointerMask)) != 0;
  return op;
}

Rows load(Module& module, std::uint32_t id, shader::Operands memory_operands) {
  const Pointer pointer = module.pointer(id);
  Rows rows = module.builder().temporaries(pointer.cursor.type->rows);
  if (pointer.into == Into::memory)
    return emit_memory_access<ops::Load>(module, id, memory_operands, {}, rows).out;
  if (pointer.into == Into::handles) {
    if (pointer.descriptors > 0) throw Unsupported("a copy of a whole array of descriptors");
    emit_access(module, id, ops::Locate{pointer.whole_address(), true}, pointer.rows, {rows.at(0)});
    return Rows(rows.size(), rows[0]);  // One descriptor can hold both an image and a sampler
  }
  if (pointer.address.subscripts.empty())
    return emit_access(module, id, ops::Copy{}, rows_at(pointer), rows).out;
  return emit_access(module, id, ops::LoadLocal{pointer.whole_address()}, pointer.rows, rows).out;
}

void lower_load(Module& module, const Instruction& each) {
  const Value& source = module.value(each.ids[0]);
  module.define(each, load(module, each.ids[0], each.operands.subspan(1)));
  if (source.type->storage != SpvStorageClassUniformConstant) return;
  Value handle = module.value(each.result);
  handle.variable = source.variable;
  handle.is_coherent = source.is_coherent;
  module.define(each.result, std::move(handle));
}

void lower_array_length(Module& module, const Instruction& each) {
  Pointer pointer = module.pointer(each.ids[0]);
  pointer.cursor = pointer.cursor.child(each.operands[1]);
  if (pointer.into != Into::memory) throw Unsupported("a runtime array outside a buffer");
  const ops::ArrayLength length{pointer.whole_address(),
                                std::max<std::uint64_t>(pointer.cursor.stride(), 1)};
  module.define(
      each,
      emit_access(module, each.ids[0], length, pointer.rows, module.builder().temporaries(1)).out);
}

}  // namespace

Op& emit_access(Module& module, std::uint32_t through, Op::Action action, Rows in, Rows out) {
  Op& op = module.builder().emit(std::move(action), std::move(in), std::move(out));
  const Value& value = module.value(through);
  op.variable =
      value.variable.empty() ? module.builder().keep(fmt::format("%{}", through)) : value.variable;
  op.is_coherent = value.is_coherent;
  return op;
}

void store(Module& module, std::uint32_t id, Rows rows, shader::Operands memory_operands) {
  Pointer pointer = module.pointer(id);
  if (rows.size() != pointer.cursor.type->rows || pointer.into == Into::handles)
    throw Unsupported("an access of another type than its pointer's");
  if (pointer.into == Into::memory) {
    emit_memory_access<ops::Store>(module, id, memory_operands, rows, {});
  } else if (pointer.address.subscripts.empty()) {
    module.builder().copy(std::move(rows), rows_at(pointer));
  } else {
    pointer.rows.insert(pointer.rows.end(), rows.begin(), rows.end());
    emit_access(module, id, ops::StoreLocal{pointer.whole_address()}, pointer.rows, {});
  }
}

bool lower_access(Module& module, const Instruction& instruction) {
  const std::vector<std::uint32_t>& ids = instruction.ids;
  switch (instruction.opcode) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: lower_chain(module, instruction); return true;
    case SpvOpLoad: lower_load(module, instruction); return true;
    case SpvOpStore:
      store(module, ids[0], module.rows(ids[1]), instruction.operands.subspan(2));
      return true;
    case SpvOpCopyMemory: store(module, ids[0], load(module, ids[1], {})); return true;
    case SpvOpArrayLength: lower_array_length(module, instruction); return true;
    default: return false;
  }
}

}  // namespace vkbench::interpreter
