#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/execute/held_resource.hpp"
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
  std::function<void()> run_for_checking;  ///< The same as `run`, or the program's twin
  std::string wait_name{};
  std::uint32_t submissions = 1;
};

/// A program with its resources allocated, ready to run on the device or on the host.
class Job {
 public:
  virtual ~Job() = default;

  HeldResources resources() const { return resources_; }
  virtual RecordedRun record(const RunMode& mode) = 0;
  /// Gives in-place resources their starting content.
  virtual void restore() = 0;
  /// Undoes whatever a wrong job has done to the storage that it shared with this one.
  virtual void mend();
  /// Gives the images that start undefined what has been written to their storage.
  virtual void send_images() {}
  /// Brings each image's storage up to date with what shaders have written.
  virtual void fetch_images() {}

 protected:
  /// Gives a resource its storage, with its guards and any initial content written.
  using Hold = std::function<HeldResource(const program::Resource&, std::size_t index)>;

  /// `program` must outlive the job.
  Job(const program::Program& program, const Hold& hold);
  /// Puts a resource in new storage, and writes its guards and any initial content.
  static HeldResource hold_in(std::shared_ptr<Storage> storage, const program::Resource& resource,
                              std::size_t index);

 private:
  std::vector<HeldResource> resources_;
  std::vector<Data::Content> answers_;  ///< Held, so that no check has to work them out again
};

std::unique_ptr<Job> make_host_job(const program::Program& program);

}  // namespace vkbench::harness
