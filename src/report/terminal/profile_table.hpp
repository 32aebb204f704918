#pragma once

#include "report/text.hpp"

namespace vkbench::report {

/// The ranking of a profiled program's kernels, with a row of its own for each of the `top`.
std::string profile_table(const Run& run, std::size_t top, const Palette& palette);

}  // namespace vkbench::report
