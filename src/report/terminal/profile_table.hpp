#pragma once

#include <string>

#include "report/text.hpp"

namespace vkbench::report {

/// A case's counters and shader statistics, indented to go under its row. Empty if it has none.
std::string profile_table(const Result& result, const Palette& palette);

}  // namespace vkbench::report
