#pragma once

#include <string>
#include <string_view>

#include "core/saved_run.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

inline constexpr std::uint64_t largest_result_file = 256 * MiB;
inline constexpr int deepest_nesting = 64;

// Both throw UsageError.
Run parse_result(std::string_view text);
SavedRun read_result_file(const std::string& path);

}  // namespace vkbench::report
