#pragma once

#include <span>
#include <vector>

#include "vkbench/device.hpp"

namespace vkbench::probes {

/// Devices on which the built-in probes choose each of their shaders: a large GPU for each subgroup
/// size, and a small one with no optional features.
std::vector<DeviceInfo> imagined_devices(std::span<const std::uint32_t> subgroup_sizes);

}  // namespace vkbench::probes
