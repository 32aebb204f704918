// Ops on registers alone.

#include <algorithm>

#include "interpreter/execute/group.hpp"

namespace vkbench::interpreter {
namespace {

void execute_with_care(Group& group, const Op& op, const Arithmetic& arithmetic) {
  Registers& registers = group.registers;
  for (const Lane lane : group.active) {
    Datum result = arithmetic({registers.get(op.in[0], lane), registers.get(op.in[1], lane),
                               registers.get(op.in[2], lane)},
                              op.id);
    if (const Cause cause = result.undefined.origin.cause;
        result.undefined && cause >= Cause::division_by_zero) {
      group.log->add_at_once(cause, group.access(lane, op));
      result.undefined = {};
    }
    registers.set(op.out[0], lane, result);
  }
}

}  // namespace

void execute(Group& group, const Op& op, const Arithmetic& arithmetic) {
  Registers& registers = group.registers;
  const Operation& operation = *arithmetic.operation;
  const Signature types = arithmetic.signature;
  const Operation::Columns in{registers[op.in[0]], registers[op.in[1]], registers[op.in[2]]};
  const auto values_of = [in](std::size_t lane) {
    return Operation::Values{in[0][lane], in[1][lane], in[2][lane]};
  };
  if (!registers.is_defined(op.in[0]) || !registers.is_defined(op.in[1]) ||
      !registers.is_defined(op.in[2]) ||
      (operation.any_fault != nullptr && operation.any_fault(group.active, in, types)))
    return execute_with_care(group, op, arithmetic);

  std::uint64_t* results = registers[op.out[0]];
  registers.mark_defined(op.out[0], group.active);
  if (operation.evaluate_lanes != nullptr)
    return operation.evaluate_lanes(group.active, results, in, types);
  for (const Lane lane : group.active) results[lane] = operation.evaluate(values_of(lane), types);
}

void execute(Group& group, const Op& op, const ops::Copy& /*copy*/) {
  Registers& registers = group.registers;
  const Lanes lanes = group.active;
  const bool is_run = lanes.back() - lanes.front() + 1U == lanes.size();
  for (std::size_t at = 0; at < op.in.size(); ++at) {
    const Row from = op.in[at];
    const Row to = op.out[at];
    if (is_run && registers.is_defined(from)) {
      registers.mark_defined(to, lanes);
      std::copy_n(registers[from] + lanes.front(), lanes.size(), registers[to] + lanes.front());
      continue;
    }
    for (const Lane lane : lanes) {
      Datum datum = registers.get(from, lane);
      if (datum.undefined.origin.op == 0 && !op.variable.empty()) datum.undefined.origin.op = op.id;
      registers.set(to, lane, datum);
    }
  }
}

void execute(Group& group, const Op& op, const ops::Unset& /*unset*/) {
  for (const Row row : op.out)
    for (const Lane lane : group.active) group.registers.set(row, lane, {0, {low_bits(64)}});
}

}  // namespace vkbench::interpreter
