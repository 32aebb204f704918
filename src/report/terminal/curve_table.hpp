#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/text.hpp"

namespace vkbench::report {

/// The memory curve, with a line for each size and a column for each variant. It gives
/// nothing for a single size, or if any result has more to tell than one figure.
std::optional<std::string> curve_table(std::span<const Result> sweep, const Palette& palette);

}  // namespace vkbench::report
