#pragma once

#include "os/worker_process.hpp"
#include "worker/protocol.hpp"

// The worker's side.
namespace vkbench::worker {

using ShowProgress =
    std::function<void(std::size_t done, std::size_t total, const std::string& activity)>;

class Worker {
 public:
  /// Reads the request, calls `work`, reports what that throws, and ends the process.
  [[noreturn]] static void serve(os::Channel& parent, const std::function<void(Worker&)>& work);

  const Job& job() const { return job_; }
  void send(const Message& message) const;
  /// Runs the cases that the job leaves to do, and tells of each step.
  void run_cases(std::span<const harness::Request> requests, const harness::Settings& settings,
                 const ShowProgress& show_progress) const;

 private:
  Worker(os::Channel& parent, Job job) : parent_(&parent), job_(std::move(job)) {}

  os::Channel* parent_;
  Job job_;
};

}  // namespace vkbench::worker
