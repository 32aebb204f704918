#pragma once

#include "tune/space.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

/// All but what the finals decide.
Search summarise(const Space& space, std::size_t size, const TrialLog& log, Search::End end);

/// TOML that gives each list just its value at `point`.
std::vector<std::string> lines_to_paste(const Space& space, Point point);

}  // namespace vkbench::tune
