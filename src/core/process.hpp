#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "vkbench/units.hpp"

namespace vkbench {

/// Starts other programs. No shell sees their words.
struct ProgramRunner {
  Nanoseconds timeout{};
  const std::atomic<bool>* interrupted = nullptr;

  /// Runs it in `folder`, with no input, and gives the last lines that it printed. If it fails or
  /// outlasts the time-out, this throws UsageError with those; if it is interrupted, Unsupported.
  /// Whatever it started ends with it.
  std::string run(std::vector<std::string> words, const std::filesystem::path& folder) const;
};

}  // namespace vkbench
