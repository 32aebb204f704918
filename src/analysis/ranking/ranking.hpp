#pragma once

#include <span>
#include <string>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

using RateField = std::optional<double> Throughput::*;

/// The one rate that best describes all the results: operations if those are the limit or the
/// point, and otherwise bytes or items. Null if they have only times.
RateField telling_rate(std::span<const Result* const> results);

/// The result's `rate`, or its runs a second if `rate` is null. Empty if the result lacks it.
std::optional<double> speed_of(const Result& result, RateField rate);

/// Says which two timed rows have different right answers, and how. Empty if all agree.
std::string why_unranked(std::span<const Result* const> rows);

/// How the rows of one table stand against its best. Every table, verdict and page asks this, so
/// that all name the same one.
///
/// Rows that took turns are ranked by their pairs of rounds. A user's settings do one job, and are
/// ranked by time. A probe's rows may each do another amount, and are ranked by rate.
class Ranking {
 public:
  /// The rows must outlive the ranking.
  explicit Ranking(std::span<const Result* const> rows);

  /// Null if no row has a time, or if the rows cannot be ranked.
  const Result* best() const { return best_; }
  /// No row is best unless two or more are ranked.
  bool is_best(const Result& row) const { return has_several_ && &row == best_; }
  /// The best speed over the row's. Empty unless the row is one of two or more that are ranked.
  std::optional<double> times_slower(const Result& row) const;
  /// The rate that agrees with the ranking; null if only the time does.
  RateField rate() const { return rate_; }

 private:
  /// The speed of `one` over that of `other`.
  double speed_over(const Result& one, const Result& other) const;

  RateField rate_;
  const Result* best_ = nullptr;
  bool has_several_ = false;
};

}  // namespace vkbench::analysis
