#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "vkbench/units.hpp"

namespace vkbench::profile {

struct CaptureOptions {
  std::filesystem::path folder;
  std::size_t top = 0;
  std::vector<std::string> patterns{};  ///< With none, any kernel may be captured
  std::uint64_t most_bytes = GiB;       ///< For one kernel
  Nanoseconds timeout{};                ///< For one replay's compiling, or its running

  /// True if a part of `name` matches one of the patterns, or if there are none.
  bool matches(const std::string& name) const;
};

/// What became of one kernel.
struct CaptureOutcome {
  enum class Replay : std::uint8_t { none, matches, varies_within_keys, varies };

  std::string kernel;
  Replay replay = Replay::none;
  std::filesystem::path folder{};  ///< Empty if it was not captured
  std::uint64_t bytes = 0;
  std::string remark{};  ///< Why it was not captured, or what its folder lacks
};

struct CaptureProgress {
  std::function<void(std::size_t done, std::size_t total, const std::string& kernel)> starting;
  std::function<void(const CaptureOutcome&)> finished;
};

}  // namespace vkbench::profile
