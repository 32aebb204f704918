#include "analysis/compare/disturbance.hpp"

#include <fmt/core.h>

#include <cmath>

#include "stats/statistics.hpp"

namespace vkbench::analysis {
namespace {

constexpr double least_telling_canary = 0.03;

Disturbance clock_change(Readings before, Readings after) {
  const double then = median_of(before, &Reading::canary_ns).value_or(0);
  const double now = median_of(after, &Reading::canary_ns).value_or(0);
  if (then == 0 || now == 0 || std::abs(now / then - 1) < least_telling_canary) return {};
  return {now / then,
          fmt::format("the GPU's clock changed: its canary took {:.2f}x as long", now / then)};
}

}  // namespace

Disturbance load_on_host(Readings before, Readings after) {
  const double then = median_of(before, &Reading::host_load).value_or(0);
  const double now = median_of(after, &Reading::host_load).value_or(0);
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
