#pragma once

#include "gpu/physical_device.hpp"
#include "program/abilities.hpp"

namespace vkbench::gpu {

vk::Format vulkan_format(spirv::TexelFormat format);

/// Its features and extensions must have been chosen.
program::Abilities find_abilities(const PhysicalDevice& physical);

}  // namespace vkbench::gpu
