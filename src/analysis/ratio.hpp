#pragma once

#include "analysis/reading.hpp"

namespace vkbench::analysis {

/// New time over old, with its confidence interval.
struct Ratio {
  double value = 1;
  double low = 1;
  double high = 1;

  Ratio operator/(double factor) const { return {value / factor, low / factor, high / factor}; }

  // A change counts if it passes the threshold, and noise cannot explain it.
  bool is_slower(double threshold) const { return value > 1 + threshold && low > 1; }
  bool is_faster(double threshold) const { return value < 1 / (1 + threshold) && high < 1; }
  bool is_within(double threshold) const {
    return low >= 1 / (1 + threshold) && high <= 1 + threshold;
  }
};

/// Of calling any one of a set of ratios wrongly. They share it.
inline constexpr double risk_in_all = 0.05;

/// The largest change that counts as none, unless the user gives another.
inline constexpr double usual_threshold = 0.05;

/// How two sets of readings were taken. A machine drifts, and only turns make that fall on both.
enum class Taken : std::uint8_t { one_after_the_other, in_turns, on_different_devices };

/// Each side has at least one reading. The more there are, the more their own spread takes the
/// place of what is expected. The true ratio lies outside the interval with probability `risk`.
Ratio estimate_ratio(Readings before, Readings after, Taken taken, double risk);

}  // namespace vkbench::analysis
