#pragma once

#include <span>
#include <vector>

#include "vkbench/device.hpp"

namespace vkbench::probes {

/// Devices on which the built-in probes choose each of their shaders: for each subgroup size, one
/// with no optional features, one with no subgroup arithmetic either, and a large GPU that has
/// everything.
std::vector<DeviceInfo> imagined_devices(std::span<const std::uint32_t> subgroup_sizes);

}  // namespace vkbench::probes
