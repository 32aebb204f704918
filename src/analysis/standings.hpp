#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

using RateField = std::optional<double> Throughput::*;

/// The one rate that best describes all the results: operations if those are the limit or the
/// point, and otherwise bytes or items. Null if they have only times.
RateField telling_rate(std::span<const Result* const> results);

/// That rate, or with none, runs a second. Empty if the result does not have it.
std::optional<double> speed_of(const Result& result, RateField rate);

/// How the rows of one table stand against its fastest.
class Standings {
 public:
  explicit Standings(std::span<const Result* const> rows);

  /// False for all if there is no contest.
  bool is_best(const Result& row) const { return &row == best_; }
  /// The best speed over the row's. Empty if the row is in no contest.
  std::optional<double> times_slower(const Result& row) const;

 private:
  RateField rate_;
  const Result* best_ = nullptr;
};

}  // namespace vkbench::analysis
