#pragma once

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

}  // namespace vkbench::worker
