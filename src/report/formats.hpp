#pragma once

#include <string>
#include <vector>

#include "report/table.hpp"

namespace vkbench::report {

/// The values of --format.
std::vector<std::string> format_names();

std::string render(const Run& run, const std::string& format, const Palette& palette,
                   Detail detail);

}  // namespace vkbench::report
