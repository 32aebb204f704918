#pragma once

#include <string>

#include "report/table.hpp"
#include "vkbench/result.hpp"

namespace vkbench::report {

/// The run's answers and then its rows, for a terminal of page_width columns.
std::string result_table(const Run& run, const Palette& palette, Detail detail);

/// The run's warnings and its cases', each text once.
std::string warning_lines(const Run& run, const Palette& palette);

}  // namespace vkbench::report
