#pragma once

#include <span>
#include <string>

#include "report/text.hpp"

namespace vkbench::report {

/// For a terminal: each variant that was timed under several labels, with a bar for each.
std::string sweep_bars(std::span<const Result> results, const Palette& palette);

}  // namespace vkbench::report
