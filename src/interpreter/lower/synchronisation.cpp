// Barriers and atomics.

#include "interpreter/lower/module.hpp"
#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

/// Empty for one invocation alone.
std::optional<Scope> scope_of(Module& module, std::uint32_t id) {
  switch (module.constant(id)) {
    case SpvScopeInvocation: return std::nullopt;
    case SpvScopeSubgroup: module.note_subgroup_use(false); return Scope::subgroup;
    case SpvScopeWorkgroup: return Scope::workgroup;
    default: return Scope::device;
  }
}

Fence fence_of(Module& module, std::uint32_t scope_id, std::uint32_t semantics_id) {
  const std::optional<Scope> scope = scope_of(module, scope_id);
  if (!scope) return {Scope::subgroup};
  const auto has = [semantics = module.constant(semantics_id)](std::uint32_t mask) {
    return (semantics & mask) != 0;
  };
  const bool does_both =
      has(SpvMemorySemanticsAcquireReleaseMask | SpvMemorySemanticsSequentiallyConsistentMask);
  return {*scope,
          {has(SpvMemorySemanticsWorkgroupMemoryMask), has(SpvMemorySemanticsUniformMemoryMask),
           has(SpvMemorySemanticsImageMemoryMask)},
          does_both || has(SpvMemorySemanticsAcquireMask),
          does_both || has(SpvMemorySemanticsReleaseMask)};
}

std::optional<Opcode> update_of(std::uint32_t opcode) {
  switch (opcode) {
    case SpvOpAtomicIIncrement:
    case SpvOpAtomicIAdd: return SpvOpIAdd;
    case SpvOpAtomicIDecrement:
    case SpvOpAtomicISub: return SpvOpISub;
    case SpvOpAtomicSMin: return GLSLstd450SMin;
    case SpvOpAtomicUMin: return GLSLstd450UMin;
    case SpvOpAtomicSMax: return GLSLstd450SMax;
    case SpvOpAtomicUMax: return GLSLstd450UMax;
    case SpvOpAtomicAnd: return SpvOpBitwiseAnd;
    case SpvOpAtomicOr: return SpvOpBitwiseOr;
    case SpvOpAtomicXor: return SpvOpBitwiseXor;
    case SpvOpAtomicFAddEXT: return SpvOpFAdd;
    case SpvOpAtomicFMinEXT: return GLSLstd450FMin;
    case SpvOpAtomicFMaxEXT: return GLSLstd450FMax;
    default: return std::nullopt;
  }
}

std::optional<ops::Atomic::Kind> atomic_kind(std::uint32_t opcode) {
  using enum ops::Atomic::Kind;
  switch (opcode) {
    case SpvOpAtomicLoad: return load;
    case SpvOpAtomicStore: return store;
    case SpvOpAtomicExchange: return exchange;
    case SpvOpAtomicCompareExchange: return compare_exchange;
    default: return update_of(opcode) ? std::optional(update) : std::nullopt;
  }
}

void lower_atomic(Module& module, const Instruction& each, ops::Atomic::Kind kind) {
  const std::uint32_t id = each.operands[0];
  Pointer pointer = module.pointer(id);
  if (pointer.into != Pointer::Into::memory || pointer.cursor.type->rows != 1)
    throw Unsupported("an atomic operation on a local or a vector");
  const shader::Scalar type = pointer.cursor.type->scalar;
  ops::Atomic atomic{pointer.whole_address(), kind, type.bytes,
                     fence_of(module, each.operands[1], each.operands[2])};
  if (const std::optional<Opcode> update = update_of(each.opcode))
    atomic.update = Arithmetic::find(*update, type, type);
  Rows operands;
  for (const std::uint32_t operand : std::span(each.ids).subspan(1))
    operands.push_back(module.row(operand));
  operands.resize(2, module.builder().constant(1));
  pointer.rows.insert(pointer.rows.end(), operands.begin(), operands.end());
  Op& op =
      emit_access(module, id, std::move(atomic), pointer.rows, module.builder().temporaries(1));
  op.is_coherent = true;
  if (each.result != 0) module.define(each, op.out);
}

}  // namespace

bool lower_synchronisation(Module& module, const Instruction& instruction) {
  const shader::Operands operands = instruction.operands;
  if (const std::optional<ops::Atomic::Kind> kind = atomic_kind(instruction.opcode))
    lower_atomic(module, instruction, *kind);
  else if (instruction.opcode == SpvOpControlBarrier)
    module.builder().emit(
        ops::Barrier{scope_of(module, operands[0]), fence_of(module, operands[1], operands[2])},
        {});
  else if (instruction.opcode == SpvOpMemoryBarrier)
    module.builder().emit(ops::Barrier{std::nullopt, fence_of(module, operands[0], operands[1])},
                          {});
  else
    return false;
  return true;
}

}  // namespace vkbench::interpreter
