#pragma once

#include <optional>
#include <span>

#include "stats/steps.hpp"

namespace vkbench::analysis {

/// A case's time has crept, by too little from one run to the next to stand out.
struct Drift {
  double ratio = 1;  ///< The last level over the first, with any steps
  double new_ns = 0;
};

/// Empty unless the time keeps moving one way, by more than `threshold` besides its true steps.
/// `runs` and `steps` are as for find_steps. `risk` is that of finding a drift where there is none.
std::optional<Drift> find_drift(std::span<const Readings> runs, std::span<const LevelStep> steps,
                                double threshold, double risk);

}  // namespace vkbench::analysis
