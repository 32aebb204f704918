#pragma once

#include <optional>
#include <string>
#include <vector>

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// Turns a device's raw timestamps into durations, for as long as the host's clock bears them out.
class DeviceClock {
 public:
  explicit DeviceClock(const DeviceInfo& device);

  /// The nanoseconds between each timestamp and the next; empty if they cannot be used.
  std::vector<double> intervals(const vulkan::Completion& completion);

  bool trusted() const { return distrust_.empty(); }
  /// Why timestamps were refused.
  std::string complaint() const;
  /// The smallest step that the clock has been seen to take.
  double resolution_ns() const;

 private:
  struct Previous {
    std::uint64_t begin;
    std::uint64_t end;
    std::chrono::steady_clock::time_point submitted;
  };

  double between(std::uint64_t earlier, std::uint64_t later) const;
  std::string find_fault(const vulkan::Completion& completion) const;

  double period_ns_;
  std::uint64_t mask_;
  std::uint64_t step_ticks_ = 0;
  std::optional<Previous> previous_;
  std::string distrust_;
};

}  // namespace vkbench::harness
