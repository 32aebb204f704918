#pragma once

#include <algorithm>
#include <string>

#include "stats/reading.hpp"

namespace vkbench {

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

  /// The interval as text, such as "0.81 to 1.7".
  std::string interval_text() const;
};

/// The risk of calling any one of a set of ratios wrongly. The ratios share it between them.
inline constexpr double risk_in_all = 0.05;

/// The risk for each pair among several cases, since any case could have come first by chance.
inline double risk_among(std::size_t cases) {
  return risk_in_all / static_cast<double>(std::max<std::size_t>(cases * (cases - 1) / 2, 1));
}

/// The largest change that counts as none, unless the user gives another.
inline constexpr double usual_threshold = 0.05;

/// How two sets of readings were taken. A machine drifts, and only turns make that fall on both.
enum class Taken : std::uint8_t { one_after_the_other, in_turns, on_different_devices };

/// Each side has at least one reading. The more there are, the more their own spread takes the
/// place of what is expected. The true ratio lies outside the interval with probability `risk`.
Ratio estimate_ratio(Readings before, Readings after, Taken taken, double risk);

/// The factor by which the true ratio of two processors' times may be off, either way. Their noise
/// has nothing in common.
double margin_across_processors(Readings one, Readings other, double risk);

/// The ratio of times that were taken in pairs, each in a random order. The true ratio ever lies
/// outside the interval with probability `risk`, however often this is asked as the pairs come in.
/// With too few pairs, the interval is from 0 to infinity. Each side has at least one time; one
/// with no partner is left out.
Ratio estimate_paired_ratio(std::span<const double> before_ns, std::span<const double> after_ns,
                            double risk);

}  // namespace vkbench
