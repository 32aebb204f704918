#pragma once

#include <memory>
#include <string>
#include <vector>

#include "gpu/gpu.hpp"
#include "harness/harness.hpp"

namespace vkbench::harness {

/// Runs workloads whose outputs are other cases' right answers. It opens its device apart from the
/// run's, even if it is the same one, and only when it is first needed.
class ReferenceRunner {
 public:
  /// `settings` must outlive it.
  explicit ReferenceRunner(const Settings& settings) : settings_(&settings) {}

  /// By index or part of a name. Throws DeviceError.
  DeviceInfo find_device(const std::string& wanted);
  /// Its outputs, in order. Throws Unsupported, DeviceError, or UsageError if it writes elsewhere.
  std::vector<Bytes> run_once(const DeviceInfo& device, const Prepare& prepare);
  /// If so, end the process without running exit handlers.
  bool hung() const { return device_ && device_->hung(); }

 private:
  gpu::Instance& instance();
  std::vector<Bytes> run(const Workload& workload);

  const Settings* settings_;
  std::shared_ptr<gpu::Instance> instance_;
  std::unique_ptr<gpu::Device> device_;
};

}  // namespace vkbench::harness
