#pragma once

#include <memory>

#include "harness/execute/device_job.hpp"
#include "harness/timing/governor.hpp"

namespace vkbench::harness {

/// The kernels that the harness runs for its own ends. Each is built when it is first needed.
class Rig final : public ClockControls {
 public:
  explicit Rig(const OpenDevice& target) : target_(target) {}

  double canary_ns() override;
  double canary_noise_ns() override;
  void load() override;
  /// Pushes a case's data out of the caches of the processor that runs it.
  void evict(Processor processor);

 private:
  class Kernel {
   public:
    Kernel(const Prepare& prepare, const OpenDevice& target, const RunMode& mode);
    Sample run() const { return path_.run(); }

   private:
    Workload workload_;
    DeviceJob job_;
    RecordedRun path_;
  };

  void evict_from_host();

  OpenDevice target_;
  std::unique_ptr<Kernel> canary_;
  std::unique_ptr<Kernel> heater_;
  std::unique_ptr<Kernel> evictor_;
  std::uint64_t heater_groups_ = 1;
  std::vector<std::uint64_t> host_evictor_;
};

}  // namespace vkbench::harness
