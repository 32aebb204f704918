#include "interpreter/lower/short_circuit.hpp"

#include <unordered_map>

namespace vkbench::interpreter {
namespace {

/// Rows with the values that they must have, if another row is to be of any use.
using Conditions = std::set<std::pair<Row, bool>>;

constexpr std::size_t most_conditions = 8;

/// The value that an op's first operand must have for it to look at the operand `at`.
std::optional<bool> condition_for(const Op& op, std::size_t at) {
  using enum Operation::Spread;
  const auto* arithmetic = std::get_if<Arithmetic>(&op.action);
  if (arithmetic == nullptr || at == 0) return std::nullopt;
  const Operation::Spread spread = arithmetic->operation->spread;
  if (spread == chosen) return at == 1;
  const bool is_logical = arithmetic->signature.bits == 1 && (spread == both || spread == either);
  return is_logical ? std::optional(spread == both) : std::nullopt;
}

bool can_be_at_fault(const Op& op) {
  const auto* arithmetic = std::get_if<Arithmetic>(&op.action);
  return arithmetic != nullptr ? arithmetic->operation->fault != nullptr
                               : std::holds_alternative<ops::Load>(op.action) ||
                                     std::holds_alternative<ops::LoadLocal>(op.action) ||
                                     std::holds_alternative<ops::ReadTexel>(op.action);
}

class Needs {
 public:
  void add(Row row, const Conditions& conditions) {
    const auto [entry, is_new] = by_row_.try_emplace(row, conditions);
    std::erase_if(entry->second, [&](const auto& each) { return !conditions.contains(each); });
  }

  /// What every use of any of the rows has in common.
  Conditions of(const Rows& rows) const {
    Needs all;
    for (const Row row : rows)
      if (by_row_.contains(row)) all.add(0, by_row_.at(row));
    return all.by_row_[0];
  }

 private:
  std::unordered_map<Row, Conditions> by_row_;
};

}  // namespace

void short_circuit(Code& code) {
  std::unordered_map<Row, Pc> defined_at;
  for (Pc pc = 0; pc < code.ops.size(); ++pc)
    for (const Row row : code.ops[pc].out) defined_at[row] = pc;
  Needs needs;
  for (Pc pc = static_cast<Pc>(code.ops.size()); pc-- > 0;) {
    Op& op = code.ops[pc];
    const bool has_no_effect = can_be_at_fault(op) || std::holds_alternative<Arithmetic>(op.action);
    Conditions own = has_no_effect ? needs.of(op.out) : Conditions{};
    // What is read before its condition is known was read by the source too.
    std::erase_if(own, [&](const auto& each) { return defined_at[each.first] >= pc; });
    for (std::size_t at = 0; at < op.in.size(); ++at) {
      Conditions conditions = own;
      if (const auto value = condition_for(op, at); value && own.size() < most_conditions)
        conditions.emplace(op.in[0], *value);
      needs.add(op.in[at], conditions);
    }
    if (!can_be_at_fault(op)) continue;
    for (const auto& [row, value] : own) {
      op.in.push_back(row);
      op.guards.push_back(value);
    }
  }
}

}  // namespace vkbench::interpreter
