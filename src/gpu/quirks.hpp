#pragma once

#include "gpu/physical_device.hpp"
#include "program/quirks.hpp"

namespace vkbench::gpu {

program::Quirks find_quirks(const PhysicalDevice& physical);

}  // namespace vkbench::gpu
