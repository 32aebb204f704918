#include "analysis/ranking/fastest.hpp"

#include <algorithm>

#include "analysis/findings.hpp"
#include "analysis/ranking/ranking.hpp"
#include "base/group_by.hpp"
#include "stats/ratio.hpp"

namespace vkbench::analysis {
namespace {

double median_ns(const Result* result) { return result->time->summary.median_ns; }

/// True if `one` is faster by the gate's rule. One process can favour a case throughout, as by
/// where it put its buffers, and no number of samples shows that.
bool beats(const Result& one, const Result& other, const DeviceInfo& device, double risk) {
  return estimate_ratio(readings_of(one, device), readings_of(other, device), Taken::in_turns, risk)
             .low > 1;
}

/// `ranked` is fastest first, and has two or more.
Verdict fastest_of(const std::vector<const Result*>& ranked, const DeviceInfo& device) {
  const Result& best = *ranked.front();
  const auto candidate = std::find_if_not(
      ranked.begin() + 1, ranked.end(),
      [&](const Result* other) { return beats(best, *other, device, risk_among(ranked.size())); });
  findings::Fastest fastest{best.label, best.variant, median_ns(&best),
                            median_ns(ranked.back()) / median_ns(&best),
                            best.status == Status::unverified};
  if (candidate != ranked.end()) fastest.tie = (*candidate)->variant;
  return verdict_of(best.probe, best.label + "/fastest", {fastest});
}

}  // namespace

std::optional<Verdict> unranked_verdict(std::span<const Result* const> candidates) {
  const std::string cause = why_unranked(candidates);
  if (cause.empty()) return std::nullopt;
  const Result& first = *candidates.front();
  return verdict_of(first.probe, first.label + "/unranked",
                    {findings::Unranked{first.label, cause}});
}

std::vector<Verdict> name_the_fastest(std::span<const Result> results, const DeviceInfo& device) {
  std::vector<const Result*> timed;
  for (const Result& result : results)
    if (result.time && median_ns(&result) >= shortest_ns) timed.push_back(&result);
  std::vector<Verdict> verdicts;
  for (std::vector<const Result*>& candidates : group_by(timed, &Result::label)) {
    if (candidates.size() < 2) continue;
    if (std::optional<Verdict> refusal = unranked_verdict(candidates)) {
      verdicts.push_back(*std::move(refusal));
      continue;
    }
    const Ranking ranking(candidates);
    std::ranges::stable_sort(candidates, {}, [&](const Result* candidate) {
      return std::pair(!ranking.is_best(*candidate), median_ns(candidate));
    });
    verdicts.push_back(fastest_of(candidates, device));
  }
  return verdicts;
}

}  // namespace vkbench::analysis
