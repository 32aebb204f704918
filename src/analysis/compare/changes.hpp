#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/saved_run.hpp"

namespace vkbench::analysis {

/// One or more runs of the same thing.
using Side = std::span<const SavedRun>;

/// Something about the set-up that differs between two sides.
struct Change {
  std::string name;
  std::string before;
  std::string after;

  /// The change as text, such as "driver: 580 → 590".
  std::string text() const { return name + ": " + before + " → " + after; }
};

bool same_device(const DeviceInfo& one, const DeviceInfo& other);

/// Finds changes in the device, its driver, vkbench's version, the options and the host.
std::vector<Change> find_changes(Side before, Side after);

}  // namespace vkbench::analysis
