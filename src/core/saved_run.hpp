#pragma once

#include <string>

#include "vkbench/result.hpp"

namespace vkbench {

/// A run, and the file that it was read from.
struct SavedRun {
  std::string path;
  Run run;
};

}  // namespace vkbench
