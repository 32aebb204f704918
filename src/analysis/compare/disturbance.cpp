#include "analysis/compare/disturbance.hpp"

#include <fmt/core.h>

#include <cmath>

#include "stats/statistics.hpp"

namespace vkbench::analysis {
namespace {

constexpr double least_telling_canary = 0.03;

/// The median of one figure over the readings; 0 if no reading has it.
double middle_of(Readings readings, auto figure) {
  std::vector<double> values;
  for (const Reading& reading : readings)
    if (const std::optional<double> value = reading.*figure) values.push_back(*value);
  return values.empty() ? 0 : median(std::move(values));
}

Disturbance clock_change(Readings before, Readings after) {
  const double then = middle_of(before, &Reading::canary_ns);
  const double now = middle_of(after, &Reading::canary_ns);
  if (then == 0 || now == 0 || std::abs(now / then - 1) < least_telling_canary) return {};
  return {now / then,
          fmt::format("the GPU's clock changed: its canary took {:.2f}x as long", now / then)};
}

}  // namespace

Disturbance load_on_host(Readings before, Readings after) {
  const double then = middle_of(before, &Reading::host_load);
  const double now = middle_of(after, &Reading::host_load);
  if (then + now == 0) return {};
  const auto amount = [](double share) {
    return share > 0 ? fmt::format("{:.0f}%", 100 * share) : "little";
  };
  return {(1 - then) / (1 - now),
          fmt::format("other processes took {} of the host's cores before and {} now", amount(then),
                      amount(now))};
}

Disturbance find_disturbance(Readings before, Readings after) {
  return after.front().noise == Noise::host_cores ? load_on_host(before, after)
                                                  : clock_change(before, after);
}

}  // namespace vkbench::analysis
