#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "program/abilities.hpp"
#include "vkbench/commands.hpp"

namespace vkbench::probes {

/// How the shaders that include subgroup.glsl run on one device.
class Subgroups {
 public:
  /// They use subgroup arithmetic only where Vulkan can promise full subgroups of one size.
  explicit Subgroups(const DeviceInfo& device) : widest_workgroup_(device.fit_workgroup(256)) {
    const auto& choice = program::abilities_of(device).subgroup_choice;
    if (!choice || !device.has("computeFullSubgroups") || !device.has_subgroup("arithmetic"))
      return;
    lanes_ = device.subgroup_size;
    if (choice->most_in_workgroup < widest_workgroup_ / lanes_)
      widest_workgroup_ = choice->most_in_workgroup * lanes_;
  }

  bool are_used() const { return lanes_ > 1; }
  std::uint32_t lanes() const { return lanes_; }
  std::string text() const {
    return are_used() ? "subgroups of " + std::to_string(lanes_) : "no subgroup operations";
  }
  /// A power of two, up to 256.
  std::uint32_t widest_workgroup() const { return std::bit_floor(widest_workgroup_); }

  /// `dispatch` has the plain build of a shader, and its constants after LANES.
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
  std::uint32_t widest_workgroup_;
};

}  // namespace vkbench::probes
