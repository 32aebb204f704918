#pragma once

#include "program/quirks.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {

program::Quirks find_quirks(const PhysicalDevice& physical);

}  // namespace vkbench::vulkan
