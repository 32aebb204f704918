#pragma once

#include "harness/execute/device_job.hpp"
#include "program/build.hpp"

namespace vkbench::harness {

/// Device work that is no case, ready to run: one of the harness's own kernels, or a reference.
class StandaloneRun {
 public:
  StandaloneRun(program::Program program, const OpenDevice& target, const RunMode& mode = {})
      : program_(std::move(program)),
        job_(program_, target, Inputs::own, find_reusable(program_, {})),
        recorded_(job_.record(mode)) {}
  StandaloneRun(const Prepare& prepare, const OpenDevice& target, const RunMode& mode = {})
      : StandaloneRun(program::build(prepare, target.device->info()), target, mode) {}
  StandaloneRun(const StandaloneRun&) = delete;
  StandaloneRun& operator=(const StandaloneRun&) = delete;

  Job& job() { return job_; }
  const RecordedRun& recorded() const { return recorded_; }

 private:
  program::Program program_;
  DeviceJob job_;
  RecordedRun recorded_;
};

}  // namespace vkbench::harness
