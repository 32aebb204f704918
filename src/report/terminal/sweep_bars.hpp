#pragma once

#include <span>
#include <string>

#include "report/text.hpp"

namespace vkbench::report {

/// A bar chart of each variant that was timed under several labels.
std::string sweep_bars(std::span<const Result> results, const Palette& palette);

}  // namespace vkbench::report
