#pragma once

#include <memory>
#include <string>
#include <vector>

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// Gives a program's outputs, as the interpreter computes them. Throws Unsupported if it cannot, or
/// if that outlasts `timeout`.
std::vector<Bytes> interpret_once(const DeviceInfo& device, const Prepare& prepare,
                                  Nanoseconds timeout);

/// Runs programs whose outputs are other cases' right answers. It loads Vulkan only when that is
/// first needed.
class ReferenceRunner {
 public:
  using LoadInstance = std::function<std::shared_ptr<vulkan::Instance>()>;

  ReferenceRunner(LoadInstance load, Nanoseconds timeout)
      : load_(std::move(load)), timeout_(timeout) {}

  /// Finds a device by its index or by part of its name. Throws DeviceError.
  DeviceInfo find_device(const std::string& wanted);
  /// Gives a program's outputs. Throws Unsupported, DeviceError, or UsageError for a stray write.
  std::vector<Bytes> run_once(const DeviceInfo& device, const Prepare& prepare);

 private:
  vulkan::Instance& instance();
  /// Calls `run`, and throws DeviceError if the device dropped any of the work.
  std::vector<Bytes> run_trusted(program::Program program);
  std::vector<Bytes> run(program::Program program);

  LoadInstance load_;
  Nanoseconds timeout_;
  std::shared_ptr<vulkan::Instance> instance_;
  std::shared_ptr<vulkan::Device> device_;
};

}  // namespace vkbench::harness
