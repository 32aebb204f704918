#pragma once

#include <memory>
#include <string>
#include <vector>

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// Runs workloads whose outputs are other cases' right answers. It loads Vulkan only when that is
/// first needed.
class ReferenceRunner {
 public:
  using LoadInstance = std::function<std::shared_ptr<vulkan::Instance>()>;

  ReferenceRunner(LoadInstance load, Nanoseconds timeout)
      : load_(std::move(load)), timeout_(timeout) {}

  /// By index or part of a name. Throws DeviceError.
  DeviceInfo find_device(const std::string& wanted);
  /// Its outputs, in order. Throws Unsupported, DeviceError, or UsageError if it writes elsewhere.
  std::vector<Bytes> run_once(const DeviceInfo& device, const Prepare& prepare);

 private:
  vulkan::Instance& instance();
  /// As `run`, but throws DeviceError if the device dropped any of the work.
  std::vector<Bytes> run_trusted(program::Program program);
  std::vector<Bytes> run(program::Program program);

  LoadInstance load_;
  Nanoseconds timeout_;
  std::shared_ptr<vulkan::Instance> instance_;
  std::shared_ptr<vulkan::Device> device_;
};

}  // namespace vkbench::harness
