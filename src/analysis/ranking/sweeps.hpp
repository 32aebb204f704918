#pragma once

#include <span>
#include <string>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// The timed results of one variant, which differ along some axes and agree along the rest.
struct Sweep {
  std::string name;                  ///< The variant, and the axes that stay the same
  std::vector<const Result*> steps;  ///< Two or more
};

// Both functions take the results of one probe in one run.

/// The sweeps in which only the size changes, each in order of working set.
std::vector<Sweep> size_sweeps(std::span<const Result* const> results);
/// The sweeps in which anything but the manifest changes, each in the order that it ran.
std::vector<Sweep> variant_sweeps(std::span<const Result* const> results);

}  // namespace vkbench::analysis
