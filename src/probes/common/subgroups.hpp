#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <string>

#include "program/abilities.hpp"
#include "vkbench/commands.hpp"

namespace vkbench::probes {

/// How the shaders that include subgroup.glsl run on one device.
class Subgroups {
 public:
  /// The shaders use subgroup operations only where Vulkan can promise full subgroups of one size.
  explicit Subgroups(const DeviceInfo& device)
      : most_invocations_(device.fit_workgroup(std::numeric_limits<std::uint32_t>::max())) {
    const auto& choice = program::abilities_of(device).subgroup_choice;
    if (!choice || !device.has("computeFullSubgroups")) return;
    for (const char* operation : {"arithmetic", "shuffle", "shuffle-relative"})
      if (!device.has_subgroup(operation)) return;
    lanes_ = device.subgroup_size;
    if (choice->most_in_workgroup < most_invocations_ / lanes_)
      most_invocations_ = choice->most_in_workgroup * lanes_;
  }

  bool are_used() const { return lanes_ > 1; }
  std::uint32_t lanes() const { return lanes_; }
  std::string text() const {
    return are_used() ? "subgroups of " + std::to_string(lanes_) : "no subgroup operations";
  }
  bool allow_workgroup(std::uint32_t size) const { return size <= most_invocations_; }
  /// The default workgroup size, a power of two: 256 where the device allows it.
  std::uint32_t usual_workgroup() const {
    return std::bit_floor(std::min(most_invocations_, 256U));
  }

  /// Adapts `dispatch`, which has a shader's plain build and its constants after LANES.
  Dispatch fit(Dispatch dispatch, const Shader& subgroup_build) const {
    dispatch.constants.insert(dispatch.constants.begin(), lanes_);
    if (are_used()) {
      dispatch.shader = subgroup_build;
      dispatch.subgroup_size = lanes_;
    }
    return dispatch;
  }

 private:
  std::uint32_t lanes_ = 1;
  std::uint32_t most_invocations_;
};

}  // namespace vkbench::probes
