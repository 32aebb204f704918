#pragma once

#include <optional>

#include "harness/execute/standalone_run.hpp"
#include "harness/timing/governor.hpp"

namespace vkbench::harness {

/// The kernels that read a device's clock and raise it. Each is built when it is first needed.
class ClockKernels final : public ClockControls {
 public:
  explicit ClockKernels(const OpenDevice& target) : target_(target) {}

  Canary canary() const;
  double canary_ns() override;
  double canary_noise_ns() override;
  void load() override;
  /// The usual part of a round trip that falls outside its timestamps.
  double overhead_ns(Wait wait) const;

 private:
  OpenDevice target_;
  std::optional<StandaloneRun> canary_;
  std::optional<StandaloneRun> heater_;
  std::uint64_t heater_groups_ = 1;
};

}  // namespace vkbench::harness
