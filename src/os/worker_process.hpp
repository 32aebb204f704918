#pragma once

#include <sys/types.h>

#include <optional>
#include <string>

#include "os/activity.hpp"
#include "os/channel.hpp"

// A worker is this program, started afresh with the same command line. It shares with its parent
// only a channel and a SharedState.
namespace vkbench::os {

struct SharedState {
  std::atomic<bool> interrupted;
  std::array<Activity, 1 + most_helpers> activities;  ///< The worker's own, and then its helpers'
};
SharedState& shared_state();

struct ExitStatus {
  bool succeeded = false;
  bool was_killed = false;  ///< As by the system, when it is out of memory
  std::string text;         ///< Such as "exit code 3" or "Segmentation fault"
};

/// A running worker. It ends with this object, and with this process.
class WorkerProcess {
 public:
  /// Throws DeviceError.
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  Channel& channel() { return *channel_; }
  /// Empty while the worker runs.
  const std::optional<ExitStatus>& status();

 private:
  std::optional<Channel> channel_;
  pid_t id_ = 0;
  std::optional<ExitStatus> status_;
};

/// The channel to the parent, or empty if this process is no worker. Call it once, and first.
std::optional<Channel> join_parent();

/// Ends a worker, and runs no destructor. After a device is lost, those could hang.
[[noreturn]] void exit_at_once();

}  // namespace vkbench::os
