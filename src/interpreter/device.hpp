#pragma once

#include <array>

#include "vkbench/device.hpp"

namespace vkbench::interpreter {

/// The name by which a manifest chooses the interpreter for its reference.
inline constexpr std::string_view device_name = "interpreter";
inline constexpr std::array<std::uint32_t, 6> subgroup_sizes{4, 8, 16, 32, 64, 128};

/// The interpreter as a device, which has every feature that vkbench ever turns on.
DeviceInfo device_info(std::uint32_t subgroup_size = 32);
bool is_interpreter(const DeviceInfo& device);

}  // namespace vkbench::interpreter
