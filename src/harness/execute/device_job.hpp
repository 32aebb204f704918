#pragma once

#include "gpu/gpu.hpp"
#include "harness/execute/job.hpp"
#include "harness/timing/device_clock.hpp"

namespace vkbench::harness {

/// An open device, with what has been learnt of its clock.
struct OpenDevice {
  gpu::Device* device;
  DeviceClock* clock;
  Nanoseconds timeout;
};

class DeviceJob final : public Job {
 public:
  /// Tries the work small first, and throws Unsupported if one run would outlast the time-out.
  /// `workload` must outlive the job.
  DeviceJob(const Workload& workload, const OpenDevice& target);

  Buffers& buffers() override { return buffers_; }
  RecordedRun record(const RunMode& mode) override;
  void restore() override;

  gpu::CounterReadings read_counters(std::span<const std::uint32_t> counters);

 private:
  struct Submission {
    std::shared_ptr<gpu::Recording> recording;
    std::vector<std::string> passes;  ///< One for each interval between its timestamps
  };

  gpu::Bindings bindings() const { return {storage_, guard_bytes}; }
  void prepare_restoring();
  std::vector<Submission> record_submissions(const Commands& commands, const RunMode& mode);
  Sample run(std::span<const Submission> submissions, bool timestamps) const;
  Sample run_with_copies(std::span<const Submission> submissions);

  const Workload* workload_;
  OpenDevice target_;
  Buffers buffers_;
  std::vector<std::shared_ptr<Storage>> storage_;  ///< The buffers, then the in-place ones' copies
  std::shared_ptr<gpu::Recording> restore_;
  Nanoseconds predicted_{};
};

}  // namespace vkbench::harness
