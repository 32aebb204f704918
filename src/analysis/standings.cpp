#include "analysis/standings.hpp"

#include <algorithm>

#include "analysis/reading.hpp"

namespace vkbench::analysis {

RateField telling_rate(std::span<const Result* const> results) {
  const auto is_about_arithmetic = [](const Result* result) {
    return speed_of(*result, &Throughput::operations_per_s) &&
           (!result->throughput->bytes_per_s ||
            (result->roofline && result->roofline->bound == Bound::arithmetic));
  };
  if (std::ranges::any_of(results, is_about_arithmetic)) return &Throughput::operations_per_s;
  for (const RateField rate : {&Throughput::bytes_per_s, &Throughput::items_per_s})
    for (const Result* result : results)
      if (speed_of(*result, rate)) return rate;
  return nullptr;
}

std::optional<double> speed_of(const Result& result, RateField rate) {
  if (!result.time || result.time->summary.median_ns < shortest_ns) return std::nullopt;
  if (rate == nullptr) return 1e9 / result.time->summary.median_ns;
  return result.throughput && *result.throughput.*rate > 0 ? *result.throughput.*rate
                                                           : std::nullopt;
}

Standings::Standings(std::span<const Result* const> rows) : rate_(telling_rate(rows)) {
  const auto speed = [&](const Result* row) { return speed_of(*row, rate_).value_or(0); };
  if (std::ranges::count(rows, 0, speed) + 1 < std::ssize(rows))
    best_ = std::ranges::max(rows, {}, speed);
}

std::optional<double> Standings::times_slower(const Result& row) const {
  const std::optional<double> speed = speed_of(row, rate_);
  if (best_ == nullptr || !speed) return std::nullopt;
  return *speed_of(*best_, rate_) / *speed;
}

}  // namespace vkbench::analysis
