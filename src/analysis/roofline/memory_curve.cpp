#include "analysis/roofline/memory_curve.hpp"

#include <algorithm>

#include "analysis/findings.hpp"

namespace vkbench::analysis {

std::map<double, double> bandwidth_roof(std::span<const Result> results) {
  std::map<double, double> roof;
  for (const Result& result : results) {
    const double rate = result.throughput ? result.throughput->bytes_per_s.value_or(0) : 0;
    if (result.role != CaseRole::bandwidth_ceiling || rate <= 0) continue;
    double& best = roof[curve_size(result)];
    best = std::max(best, rate);
  }
  return roof;
}

std::vector<Verdict> latency_levels(std::span<const Result> results) {
  constexpr double flat = 1.25;
  std::vector<std::pair<std::uint64_t, double>> curve;
  for (const Result& result : results)
    if (result.role == CaseRole::latency && result.time)
      curve.emplace_back(static_cast<std::uint64_t>(curve_size(result)),
                         result.time->summary.median_ns);
  std::ranges::sort(curve);

  std::vector<findings::LatencyLevel> levels;
  for (auto first = curve.begin(); first != curve.end();) {
    const auto end = std::find_if(
        first, curve.end(), [&](const auto& point) { return point.second > flat * first->second; });
    if (end - first > 1)
      levels.push_back({first->first, end[-1].first, first[(end - first - 1) / 2].second});
    first = end;
  }
  if (levels.empty()) return {};
  return {verdict_of(results.front().probe, "levels", {levels})};
}

}  // namespace vkbench::analysis
