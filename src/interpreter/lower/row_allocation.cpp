#include "interpreter/lower/row_allocation.hpp"

#include <algorithm>
#include <map>

namespace vkbench::interpreter {
namespace {

struct Lifetime {
  Pc first = UINT32_MAX;
  Pc last = 0;
};

/// The end of each loop, by its start.
std::map<Pc, Pc> loops_in(const std::vector<Op>& ops) {
  std::map<Pc, Pc> ends;
  for (Pc pc = 0; pc < ops.size(); ++pc) {
    const auto* branch = std::get_if<ops::Branch>(&ops[pc].action);
    if (branch == nullptr) continue;
    if (branch->otherwise <= pc) ends[branch->otherwise] = pc;
    for (const auto& [value, target] : branch->cases)
      if (target <= pc) ends[target] = pc;
  }
  return ends;
}

std::vector<Lifetime> lifetimes_in(const std::vector<Op>& ops, std::size_t rows) {
  std::vector<Lifetime> lifetimes(rows);
  for (Pc pc = 0; pc < ops.size(); ++pc)
    for (const Rows* mentioned : {&ops[pc].in, &ops[pc].out})
      for (const Row row : *mentioned) lifetimes[row] = {std::min(lifetimes[row].first, pc), pc};
  // A value from before a loop is needed in every round of it.
  const std::map<Pc, Pc> loops = loops_in(ops);
  for (Lifetime& lifetime : lifetimes)
    for (auto loop = loops.upper_bound(lifetime.first);
         loop != loops.end() && loop->first <= lifetime.last;
         loop = loops.upper_bound(loop->second))
      lifetime.last = std::max(lifetime.last, loop->second);
  return lifetimes;
}

}  // namespace

void allocate_rows(Code& code, const std::vector<bool>& is_pinned) {
  constexpr Row none = UINT32_MAX;
  std::vector<Row> real(is_pinned.size(), none);
  for (std::size_t row = 0; row < real.size(); ++row)
    if (is_pinned[row]) real[row] = code.rows++;

  const std::vector<Lifetime> lifetimes = lifetimes_in(code.ops, real.size());
  std::vector<Rows> freed_after(code.ops.size());
  Rows spare;
  const auto assign = [&](Row& row) {
    if (real[row] == none) {
      if (spare.empty()) spare.push_back(code.rows++);
      real[row] = spare.back();
      spare.pop_back();
      freed_after[lifetimes[row].last].push_back(real[row]);
    }
    row = real[row];
  };
  for (Pc pc = 0; pc < code.ops.size(); ++pc) {
    std::ranges::for_each(code.ops[pc].in, assign);
    std::ranges::for_each(code.ops[pc].out, assign);
    spare.insert(spare.end(), freed_after[pc].begin(), freed_after[pc].end());
  }
  for (auto& [row, value] : code.constants) row = real[row];
  for (auto& [built_in, rows] : code.built_ins) std::ranges::for_each(rows, assign);
  assign(code.undefined_row);
}

}  // namespace vkbench::interpreter
