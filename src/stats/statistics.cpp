#include "stats/statistics.hpp"

#include <algorithm>
#include <cmath>

#include "stats/distributions.hpp"

namespace vkbench {

double percentile(std::span<const double> sorted, double share) {
  const double position = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return percentile(values, 0.5);
}

Summary summarize(std::vector<double> samples_ns) {
  std::ranges::sort(samples_ns);
  const std::size_t rank = median_interval_rank(samples_ns.size(), 0.05);
  return {.count = samples_ns.size(),
          .median_ns = percentile(samples_ns, 0.5),
          .interval_low_ns = samples_ns[rank],
          .interval_high_ns = samples_ns[samples_ns.size() - 1 - rank],
          .min_ns = samples_ns.front(),
          .p5_ns = percentile(samples_ns, 0.05),
          .p95_ns = percentile(samples_ns, 0.95),
          .p99_ns = percentile(samples_ns, 0.99)};
}

}  // namespace vkbench
