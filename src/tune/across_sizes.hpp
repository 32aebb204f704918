#pragma once

#include "tune/space.hpp"
#include "tune/trial_log.hpp"

// The search for one combination that is good at every size. `logs` has the trials of each.
namespace vkbench::tune {

/// The combinations that lead at any size, and that have not been tried at this one.
std::vector<Point> untried_leaders(const Space& space, std::span<const TrialLog> logs,
                                   std::size_t size);

/// Of the combinations that have a time at every size, the `count` whose geometric mean is least.
/// Each is given at every size.
std::vector<Point> best_across_sizes(const Space& space, std::span<const TrialLog> logs,
                                     std::size_t count);

}  // namespace vkbench::tune
