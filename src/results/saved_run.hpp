#pragma once

#include <optional>
#include <string>

#include "os/date.hpp"
#include "vkbench/result.hpp"

namespace vkbench {

/// A run, and the file that it was read from.
struct SavedRun {
  std::string path;
  Run run;
};

/// The time that runs are sorted by. Empty if the file has none, or one that is not ISO 8601.
inline std::optional<std::time_t> start_time(const SavedRun& saved) {
  return os::parse_time(saved.run.started);
}

}  // namespace vkbench
