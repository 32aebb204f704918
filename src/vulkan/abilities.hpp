#pragma once

#include "program/abilities.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {

vk::Format vulkan_format(shader::TexelFormat format);

/// The device's features and extensions must have been chosen.
program::Abilities find_abilities(const PhysicalDevice& physical);

}  // namespace vkbench::vulkan
