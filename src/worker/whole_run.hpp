#pragma once

#include "harness/harness.hpp"

namespace vkbench::worker {

struct RunReport {
  Run run;
  bool usage_error = false;  ///< A case failed for a fault in what the user gave
};

/// Makes a run in as many workers as the settings ask for, and gives each the `details`. If one
/// dies, the case that it was on is an error, and a fresh worker goes on with the rest. Empty if it
/// is interrupted before the cases are known; until then, UsageError and DeviceError are thrown.
std::optional<RunReport> make_run(const harness::Settings& settings, std::string details = "");

}  // namespace vkbench::worker
