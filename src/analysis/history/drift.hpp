#pragma once

#include <optional>
#include <span>

#include "stats/steps.hpp"

namespace vkbench::analysis {

/// A change in a case's time that is too gradual to stand out from one run to the next.
struct Drift {
  double ratio = 1;  ///< The last level over the first, with any steps
  double new_ns = 0;
};

/// Finds a drift if the time keeps moving one way, by more than `threshold` besides its true steps.
/// `runs` and `steps` are as for find_steps. `risk` is the chance of finding a false drift.
std::optional<Drift> find_drift(std::span<const Readings> runs, std::span<const LevelStep> steps,
                                double threshold, double risk);

}  // namespace vkbench::analysis
