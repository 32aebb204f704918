#pragma once

#include <string>

#include "report/text.hpp"
#include "vkbench/result.hpp"

namespace vkbench::report {

/// The run, for a terminal of page_width columns.
std::string result_table(const Run& run, const Palette& palette);

/// The run's warnings and its cases', each text once.
std::string warning_lines(const Run& run, const Palette& palette);

}  // namespace vkbench::report
