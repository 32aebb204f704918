#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "vkbench/units.hpp"

namespace vkbench {

/// Starts the programs that a user names. No shell sees their words.
struct ProgramRunner {
  Nanoseconds timeout{};
  const std::atomic<bool>* interrupted = nullptr;

  /// Runs it in `folder`, with no input. If it fails or outlasts the time-out, this throws
  /// UsageError with the end of what it printed; if it is interrupted, Unsupported. Whatever it
  /// started ends with it.
  void run(std::vector<std::string> words, const std::filesystem::path& folder) const;
};

}  // namespace vkbench
