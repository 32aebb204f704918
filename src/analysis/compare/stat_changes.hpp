#pragma once

#include <optional>
#include <string>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// What the driver's compiler made of one case's shaders, against another's.
struct StatChanges {
  std::string text;
  Params differences;  ///< New less old, for each statistic that changed
};

/// Shaders are matched in the order of their dispatches. Empty unless both have statistics.
std::optional<StatChanges> stat_changes(const Result& before, const Result& after);

}  // namespace vkbench::analysis
