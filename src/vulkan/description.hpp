#pragma once

#include <vulkan/vulkan_core.h>

#include <optional>
#include <string>

#include "shader/texels.hpp"
#include "vkbench/device.hpp"

// Vulkan's structures and formats in vkbench's terms. Nothing here needs a driver.
namespace vkbench::vulkan {

/// The name, kind, limits and memory.
DeviceInfo describe_device(const VkPhysicalDeviceProperties& properties,
                           const VkPhysicalDeviceMemoryProperties& memory);
void describe_driver(const VkPhysicalDeviceDriverProperties& driver, DeviceInfo& device);

/// Empty for a format that vkbench cannot fill.
std::optional<shader::TexelFormat> texel_format_of(VkFormat format);
std::string format_name(VkFormat format);
bool is_compressed(VkFormat format);
/// The size of one plane of an image. Most formats have only plane 0, which has the image's size.
VkExtent3D plane_extent(VkFormat format, std::uint32_t plane, VkExtent3D image);

}  // namespace vkbench::vulkan
