#pragma once

#include <string>

#include "stats/reading.hpp"

namespace vkbench::analysis {

/// Something besides the code that may have multiplied a ratio by `factor`.
struct Disturbance {
  double factor = 1;
  std::string cause{};  ///< Empty if there was none
};

/// The disturbance from other processes on a busy host.
Disturbance load_on_host(Readings before, Readings after);

/// Looks for host load if the work is on the host's cores, and for a clock change if on a GPU.
Disturbance find_disturbance(Readings before, Readings after);

}  // namespace vkbench::analysis
