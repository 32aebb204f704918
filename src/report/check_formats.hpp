#pragma once

#include "report/text.hpp"

namespace vkbench::report {

/// What `vkbench check` prints, as a table, JSON or JUnit. The run has only results.
std::string render_check(const Run& run, std::string_view format, const Palette& palette);
std::string check_json(const Run& run);

}  // namespace vkbench::report
