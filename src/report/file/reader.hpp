#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "results/saved_run.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

inline constexpr std::uint64_t largest_result_file = 256 * MiB;
inline constexpr int deepest_nesting = 64;

// These functions throw UsageError.
Run parse_result(std::string_view text);
SavedRun read_result_file(const std::string& path);
/// Hands each run to `take`, in order, and holds only a few in memory at a time.
void read_result_files(std::span<const std::string> paths,
                       const std::function<void(SavedRun)>& take);

}  // namespace vkbench::report
