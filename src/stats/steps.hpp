#pragma once

#include <vector>

#include "stats/ratio.hpp"

namespace vkbench {

/// A lasting change in a case's time.
struct LevelStep {
  std::size_t run = 0;          ///< The first run after the step
  std::vector<Reading> before;  ///< Readings since the step before
  std::vector<Reading> after;   ///< Readings until the next step
  Ratio ratio;
};

/// The steps that pass `threshold`, in order. `runs` has one case's readings from each run, in
/// order of time, and none is empty. One run that stands out from both its neighbours makes no
/// step. `risk` is that of finding any where there is none.
std::vector<LevelStep> find_steps(std::span<const Readings> runs, double threshold, double risk);

}  // namespace vkbench
