#pragma once

#include <string>
#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// How the shaders that include subgroup.glsl run on one device.
class Subgroups {
 public:
  /// The shaders use subgroup operations only where Vulkan can promise full subgroups of one size.
  /// This gives the size that subgroup_size_setting() asks for. Otherwise it gives the device's
  /// usual size and then the smaller ones, which on Intel leave each invocation more registers.
  /// Throws Unsupported.
  static std::vector<Subgroups> best_first(const Bench& bench);
  static Subgroups none(const DeviceInfo& device) { return {device, 1}; }

  bool are_used() const { return lanes_ > 1; }
  std::uint32_t lanes() const { return lanes_; }
  std::string text() const;
  bool allow_workgroup(std::uint32_t size) const { return size <= most_invocations_; }
  /// The default workgroup size, a power of two: 256 where the device allows it.
  std::uint32_t usual_workgroup() const;

  /// Adapts `dispatch`, which has a shader's plain build and its constants after LANES. Throws
  /// Unsupported if its workgroup is not a whole number of subgroups.
  Dispatch fit(Dispatch dispatch, const Shader& subgroup_build) const;

 private:
  Subgroups(const DeviceInfo& device, std::uint32_t lanes);

  std::uint32_t lanes_;
  std::uint32_t most_invocations_;
};

Option subgroup_size_setting();

}  // namespace vkbench::probes
