#pragma once

#include "harness/harness.hpp"
#include "worker/failure.hpp"
#include "worker/protocol.hpp"

// The parent's side. It never loads a driver, so nothing that a shader or a driver does can end it.
namespace vkbench::worker {

/// Work that may take several workers, such as a run or a search. It keeps what they report.
class Assignment {
 public:
  virtual ~Assignment() = default;
  /// The job for a fresh worker, or empty once the work is over.
  virtual std::optional<Job> next_job() = 0;
  virtual void receive(Message& message) = 0;
  virtual void worker_ended(const std::optional<Failure>& failure) = 0;
};

/// Starts a worker for each job, one after another. A worker is ended if Watched code outlasts
/// `timeout`, and if it is compiling a shader when the user interrupts.
void supervise(Assignment& assignment, Nanoseconds timeout);

/// The text that one worker sends. Throws UsageError and DeviceError.
std::string ask_worker(Nanoseconds timeout);

struct RunReport {
  Run run;
  bool usage_error = false;  ///< A case failed for a fault in what the user gave
};

/// The cases that one worker sends, as a run with nothing else. Throws UsageError and DeviceError.
RunReport gather_cases(Nanoseconds timeout);

/// Makes a run in as many workers as the settings ask for, and gives each the `details`. If one
/// dies, the case that it was on is an error, and a fresh worker goes on with the rest. Empty if it
/// is interrupted before the cases are known; until then, UsageError and DeviceError are thrown.
std::optional<RunReport> make_run(const harness::Settings& settings, std::string details = "");

}  // namespace vkbench::worker
