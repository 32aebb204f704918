#pragma once

#include <functional>
#include <span>
#include <string>

#include "results/saved_run.hpp"

namespace vkbench::report {

// These functions throw UsageError.
SavedRun read_result_file(const std::string& path);
/// Hands each run to `take`, in order, and holds only a few in memory at a time.
void read_result_files(std::span<const std::string> paths,
                       const std::function<void(SavedRun)>& take);

}  // namespace vkbench::report
