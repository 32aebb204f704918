#pragma once

#include <span>

#include "vkbench/result.hpp"

namespace vkbench::report {

/// New time over old, with its confidence interval.
struct Ratio {
  double value = 1;
  double low = 1;
  double high = 1;

  Ratio operator/(double factor) const { return {value / factor, low / factor, high / factor}; }
};

/// A time below this counts as none.
inline constexpr double shortest_ns = 1e-3;

/// One case's times, from a process each. There is at least one.
using Times = std::span<const Time* const>;

/// The geometric mean of the medians.
double typical_ns(Times times);

/// `process_spread` is the relative standard deviation to expect between processes, beyond what
/// rounds can show. The more processes there are, the more their own spread takes its place.
/// The true ratio lies outside the interval with probability `risk`.
Ratio estimate_ratio(Times before, Times after, double process_spread, double risk);

/// The t that Student's distribution passes, either way, with probability `risk`.
double student_t(double degrees_of_freedom, double risk);

}  // namespace vkbench::report
