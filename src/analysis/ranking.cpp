#include "analysis/ranking.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/ratio.hpp"
#include "core/group_by.hpp"
#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

double median_ns(const Result* result) { return result->time->summary.median_ns; }

/// By the gate's rule. One process can favour a case throughout, as by where it put its buffers,
/// and no number of samples shows that.
bool beats(const Result& one, const Result& other, const DeviceInfo& device, double risk) {
  return estimate_ratio(readings_of(one, device), readings_of(other, device), Taken::in_turns, risk)
             .low > 1;
}

/// `ranked` is fastest first, and has two or more.
Verdict fastest_of(const std::vector<const Result*>& ranked, const DeviceInfo& device) {
  const Result& best = *ranked.front();
  const auto rival = std::find_if_not(ranked.begin() + 1, ranked.end(), [&](const Result* other) {
    return beats(best, *other, device, risk_among(ranked.size()));
  });
  const bool clear = rival == ranked.end();
  const double speedup = median_ns(ranked.back()) / median_ns(&best);
  std::string text =
      fmt::format("Fastest{} for {}: {}, at {}, {}x the speed of the slowest.",
                  best.status == Status::unverified ? ", though unverified," : "", best.label,
                  best.variant, format_duration(median_ns(&best)), format_figure(speedup));
  if (!clear) text += fmt::format(" {} is within the noise of it.", (*rival)->variant);
  return {fmt::format("{}/{}/fastest", best.probe, best.label),
          best.probe,
          text,
          {{"variant", best.variant}, {"speedup", speedup}, {"clear", clear}}};
}

}  // namespace

std::vector<Verdict> name_the_fastest(std::span<const Result> results, const DeviceInfo& device) {
  std::vector<const Result*> timed;
  for (const Result& result : results)
    if (result.time && median_ns(&result) >= shortest_ns) timed.push_back(&result);
  std::vector<Verdict> verdicts;
  for (std::vector<const Result*>& rivals : group_by(timed, &Result::label)) {
    std::ranges::sort(rivals, {}, median_ns);
    if (rivals.size() > 1) verdicts.push_back(fastest_of(rivals, device));
  }
  return verdicts;
}

}  // namespace vkbench::analysis
