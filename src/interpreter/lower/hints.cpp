#include "interpreter/lower/hints.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace vkbench::interpreter {
namespace {

using Flows = std::unordered_multimap<Row, Row>;

Flows copies_in(const Code& code) {
  Flows flows;
  for (const Op& op : code.ops)
    if (std::holds_alternative<ops::Copy>(op.action))
      for (std::size_t at = 0; at < op.in.size(); ++at) flows.emplace(op.in[at], op.out[at]);
  return flows;
}

std::unordered_set<Row> reached_from(Rows sources, const Flows& flows) {
  std::unordered_set<Row> reached(sources.begin(), sources.end());
  while (!sources.empty()) {
    const auto [first, last] = flows.equal_range(sources.back());
    sources.pop_back();
    for (auto flow = first; flow != last; ++flow)
      if (reached.insert(flow->second).second) sources.push_back(flow->second);
  }
  return reached;
}

/// The rows whose values a compiler cannot know.
std::unordered_set<Row> varying_rows(const Code& code) {
  Flows flows = copies_in(code);
  Rows sources;
  for (const auto& [which, rows] : code.built_ins)
    if (which != SpvBuiltInSubgroupSize) sources.insert(sources.end(), rows.begin(), rows.end());
  for (const Op& op : code.ops) {
    if (std::holds_alternative<Arithmetic>(op.action))
      for (const Row row : op.in) flows.emplace(row, op.out.front());
    else if (!std::holds_alternative<ops::Copy>(op.action) && !op.in.empty())
      sources.insert(sources.end(), op.out.begin(), op.out.end());
  }
  return reached_from(std::move(sources), flows);
}

/// Null if only copies are made of the row.
const Op* first_use(Row row, const Code& code, const Flows& copies) {
  const std::unordered_set<Row> holders = reached_from({row}, copies);
  const auto found = std::ranges::find_if(code.ops, [&](const Op& op) {
    return !std::holds_alternative<ops::Copy>(op.action) &&
           std::ranges::any_of(op.in, [&](Row in) { return holders.contains(in); });
  });
  return found != code.ops.end() ? &*found : nullptr;
}

/// The length of the runs that an op with this constant works in; 0 if it has none.
std::uint64_t width_implied(const Arithmetic& arithmetic, std::uint64_t constant) {
  const auto is_one_of = [&](std::initializer_list<SpvOp> opcodes) {
    return std::ranges::any_of(opcodes, [&](SpvOp opcode) {
      return Arithmetic::find(opcode, word, word)->operation == arithmetic.operation;
    });
  };
  if (is_one_of({SpvOpUDiv, SpvOpUMod, SpvOpIMul})) return constant;
  if (is_one_of({SpvOpBitwiseAnd})) return constant + 1;
  return is_one_of({SpvOpShiftRightLogical}) ? low_bits(constant) + 1 : 0;
}

}  // namespace

void suspect_constant_width(Builder& builder) {
  Code& code = builder.code();
  if (!code.subgroup_suspect) return;
  Rows sources;
  for (const auto& [which, rows] : code.built_ins)
    if (which != SpvBuiltInWorkgroupId && which != SpvBuiltInNumWorkgroups)
      sources.push_back(rows.front());
  const std::unordered_set<Row> indices = reached_from(std::move(sources), copies_in(code));
  for (const Op& op : code.ops) {
    const auto* arithmetic = std::get_if<Arithmetic>(&op.action);
    if (arithmetic == nullptr || !indices.contains(op.in[0])) continue;
    const std::uint64_t width =
        width_implied(*arithmetic, builder.constant_in(op.in[1]).value_or(0));
    if (width != 32 && width != 64) continue;
    code.subgroup_suspect = op.place;
    code.subgroup_clue = "This line counts invocations in runs of " + std::to_string(width);
    return;
  }
}

void mark_fixed_loops(Code& code) {
  std::optional<std::unordered_set<Row>> varying;
  for (Pc end = 0; end < code.ops.size(); ++end) {
    auto* back = std::get_if<ops::Branch>(&code.ops[end].action);
    if (back == nullptr) continue;
    const Pc start =
        std::min(back->otherwise, back->cases.empty() ? end + 1 : back->cases[0].second);
    if (start > end) continue;
    if (!varying) varying = varying_rows(code);
    const auto is_fixed_exit = [&](const Op& op) {
      const auto* branch = std::get_if<ops::Branch>(&op.action);
      return branch != nullptr && branch->cases.size() == 1 && !varying->contains(op.in.front()) &&
             std::max(branch->otherwise, branch->cases[0].second) > end;
    };
    back->ends_fixed_loop =
        std::ranges::any_of(std::span(code.ops).subspan(start, end + 1 - start), is_fixed_exit);
  }
}

void suspect_partly_used_ballot(Code& code, std::span<const Rows> ballots) {
  constexpr std::size_t most_looked_at = 32;
  if (code.subgroup_size <= 32 || ballots.empty()) return;
  const Flows copies = copies_in(code);
  for (const Rows& ballot : ballots.first(std::min(ballots.size(), most_looked_at))) {
    const Op* low = first_use(ballot.front(), code, copies);
    if (low == nullptr || first_use(ballot.at(code.subgroup_size / 32 - 1), code, copies)) continue;
    code.subgroup_suspect = low->place;
    code.subgroup_clue = "This line uses only the first words of a ballot";
    return;
  }
}

}  // namespace vkbench::interpreter
