#pragma once

#include <string>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::report {

struct Topic {
  std::string name;
  std::vector<std::string> lines;
};

/// Sums up launch cost, bandwidth, arithmetic, and whether offloading pays. Empty unless the run
/// has the first three, as a run of `all` does.
std::vector<Topic> device_summary(const Run& run);

}  // namespace vkbench::report
