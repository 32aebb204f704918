#pragma once

#include <optional>

#include "worker/worker.hpp"

// The parent's side. It never loads a driver, so nothing that a shader or a driver does can end it.
namespace vkbench::worker {

struct RunReport {
  Run run;
  bool usage_error = false;  ///< A case failed for a fault in what the user gave
};

/// Makes the run in as many worker processes as the settings ask for, one after another. If one
/// dies, the case that it was on is an error, and a fresh worker goes on with the rest. Empty if it
/// is interrupted before the cases are known; until then, UsageError and DeviceError are thrown.
std::optional<RunReport> supervise(Assignment assignment);

/// Runs `job` in a worker process, and hands `receive` each text that it sends. What it throws is
/// thrown here, as UsageError or DeviceError.
std::optional<Death> listen_to_worker(const std::function<void(const Send&)>& job,
                                      const Send& receive, Nanoseconds timeout,
                                      const std::atomic<bool>& interrupted);

/// What `job`, which may compile a user's shader, gives in a worker process. Throws UsageError.
std::string in_worker(const std::function<std::string()>& job, Nanoseconds timeout);

}  // namespace vkbench::worker
