#pragma once

#include <span>
#include <string>
#include <vector>

#include "report/text.hpp"

namespace vkbench::report {

/// The timed results of one variant, at two or more sizes.
struct SizeSweep {
  std::string name;                  ///< The variant, and what its labels hold besides the size
  std::vector<const Result*> steps;  ///< By working set
};

/// Among one probe's results. A label's first part is taken for its size.
std::vector<SizeSweep> size_sweeps(std::span<const Result* const> results);

/// For a terminal: each variant that was timed under several labels, with a bar for each.
std::string sweep_bars(std::span<const Result> results, const Palette& palette);

}  // namespace vkbench::report
