#pragma once

#include <string>

#include "stats/reading.hpp"

namespace vkbench::analysis {

/// Something besides the code that may have multiplied a ratio by `factor`.
struct Disturbance {
  double factor = 1;
  std::string cause{};  ///< Empty if there was none
};

/// Other processes on a busy host.
Disturbance load_on_host(Readings before, Readings after);

/// That, for work on the host's cores; for work on a GPU, a change of its clock.
Disturbance find_disturbance(Readings before, Readings after);

}  // namespace vkbench::analysis
