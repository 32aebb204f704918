#include "analysis/ranking/rivalry.hpp"

#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "results/axes.hpp"

namespace vkbench::analysis {
namespace {

bool can_have_rivals(const Result& row) {
  if (!row.time || row.role == CaseRole::transfer || is_ceiling(row)) return false;
  // The ways of waiting for one launch are rivals. A batch, or the device's part, is another job.
  return row.role != CaseRole::launch_cost ||
         (row.time->clock == Clock::host && launches_in(row) == 1);
}

}  // namespace

Rivalry::Rivalry(std::span<const Result* const> rows) {
  std::vector<const Result*> entrants;
  std::ranges::copy_if(rows, std::back_inserter(entrants),
                       [](const Result* row) { return can_have_rivals(*row); });
  for (const std::vector<const Result*>& rivals : group_by(entrants, &Result::on)) {
    const Ranking ranking(rivals);
    for (const Result* row : rivals)
      if (const std::optional<double> slower = ranking.times_slower(*row))
        ranks_.emplace(row, Rank{ranking.is_best(*row), *slower});
  }
}

std::optional<double> Rivalry::times_slower(const Result& row) const {
  const auto found = ranks_.find(&row);
  return found == ranks_.end() ? std::nullopt : std::optional(found->second.times_slower);
}

}  // namespace vkbench::analysis
