#include "analysis/roofline/memory_curve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vkbench/units.hpp"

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

  std::vector<std::string> levels;
  Params values;
  for (auto first = curve.begin(); first != curve.end();) {
    const auto end = std::find_if(
        first, curve.end(), [&](const auto& point) { return point.second > flat * first->second; });
    if (end - first > 1) {
      const std::uint64_t size = end[-1].first;
      const double ns = first[(end - first - 1) / 2].second;
      levels.push_back(fmt::format("{} from {} to {}", format_duration(ns),
                                   format_size(first->first), format_size(size)));
      values.emplace_back(fmt::format("level{}_bytes", levels.size()), size);
      values.emplace_back(fmt::format("level{}_ns", levels.size()), ns);
    }
    first = end;
  }
  if (levels.empty()) return {};
  const std::string& probe = results.front().probe;
  return {{.name = probe + "/levels",
           .probe = probe,
           .text = fmt::format("Latency is level at {}.", fmt::join(levels, "; ")),
           .values = std::move(values)}};
}

}  // namespace vkbench::analysis
