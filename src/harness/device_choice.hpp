#pragma once

#include <span>
#include <string_view>

#include "vkbench/device.hpp"

namespace vkbench::harness {

/// The device that `wanted` names by index or by part of its name, or the best one if it is empty.
/// Throws DeviceError.
const DeviceInfo& select_device(std::span<const DeviceInfo> devices, std::string_view wanted,
                                bool require_gpu = false);

}  // namespace vkbench::harness
