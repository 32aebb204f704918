#pragma once

#include <functional>
#include <memory>
#include <string>

#include "harness/buffers.hpp"
#include "harness/timing/sample.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::harness {

/// One way of running a job.
struct RunMode {
  Wait wait = Wait::fence;
  bool timestamps = false;
  std::uint32_t batch = 1;
};

/// A job, recorded in one mode. It must not outlive its job.
struct RecordedRun {
  std::function<Sample()> run;
  std::function<void()> run_for_checking;  ///< The very same, or the workload's twin
  std::string wait_name{};
  std::uint32_t submissions = 1;
};

/// A workload made real, on the device or on the host.
class Job {
 public:
  virtual ~Job() = default;
  virtual Buffers& buffers() = 0;
  virtual RecordedRun record(const RunMode& mode) = 0;
  /// Gives in-place buffers their starting content.
  virtual void restore() = 0;
};

/// `workload` must outlive the job.
std::unique_ptr<Job> make_host_job(const Workload& workload);

}  // namespace vkbench::harness
