#pragma once

#include <atomic>
#include <filesystem>
#include <string>
#include <vector>

#include "vkbench/units.hpp"

namespace vkbench::os {

/// Starts other programs. No shell sees their words.
struct ProgramRunner {
  Nanoseconds timeout{};
  const std::atomic<bool>* interrupted = nullptr;

  /// Runs one in `folder`, with no input. If it fails or outlasts the time-out, this throws
  /// UsageError with the last lines that it printed; if it is interrupted, Unsupported. Whatever it
  /// started ends with it.
  void run(const std::vector<std::string>& words, const std::filesystem::path& folder) const;
  /// Runs a program as `run` does, and gives all that it printed.
  std::string output_of(const std::vector<std::string>& words,
                        const std::filesystem::path& folder) const;
};

}  // namespace vkbench::os
