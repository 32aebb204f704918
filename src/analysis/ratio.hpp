#pragma once

#include <span>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// New time over old, with its confidence interval.
struct Ratio {
  double value = 1;
  double low = 1;
  double high = 1;

  Ratio operator/(double factor) const { return {value / factor, low / factor, high / factor}; }
};

/// Of calling any one of a set of ratios wrongly. They share it.
inline constexpr double risk_in_all = 0.05;

/// A time below this counts as none.
inline constexpr double shortest_ns = 1e-3;

/// The rounds that count. A file that records none gets runs of neighbouring samples.
std::vector<Round> kept_rounds(const Time& time);

/// One case's times, from a process each. There is at least one.
using Times = std::span<const Time* const>;

/// The geometric mean of the medians.
double typical_ns(Times times);

/// The more processes there are, the more their own spread takes the place of `process_spread`.
/// The true ratio lies outside the interval with probability `risk`.
Ratio estimate_ratio(Times before, Times after, double process_spread, double risk);

/// The relative standard deviation to expect of a case's time, beyond what its rounds can show.
double process_spread(bool on_host_cores, Clock clock, bool host_was_busy);

inline bool runs_on_host_cores(const Result& result, const DeviceInfo& device) {
  return device.is_software() || result.on == Processor::cpu;
}

}  // namespace vkbench::analysis
