#include "core/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace vkbench {
namespace {

/// The largest k such that the k-th smallest and k-th largest of n (from 0) hold the median with
/// 95% confidence. The count of samples below the median is binomial.
std::size_t interval_rank(std::size_t count) {
  const auto n = static_cast<double>(count);
  double log_term = -n * std::numbers::ln2;
  double tail = std::exp(log_term);
  for (std::size_t rank = 0;; ++rank) {
    const auto k = static_cast<double>(rank);
    log_term += std::log((n - k) / (k + 1));
    tail += std::exp(log_term);
    if (tail > 0.025) return rank;
  }
}

}  // namespace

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
  const std::size_t rank = interval_rank(samples_ns.size());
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
