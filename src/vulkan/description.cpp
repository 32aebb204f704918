#include "vulkan/description.hpp"

#include <fmt/core.h>

#include <vulkan/vulkan_format_traits.hpp>

#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {
namespace {

DeviceType device_type(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu: return DeviceType::discrete;
    case vk::PhysicalDeviceType::eIntegratedGpu: return DeviceType::integrated;
    case vk::PhysicalDeviceType::eVirtualGpu: return DeviceType::virtual_gpu;
    case vk::PhysicalDeviceType::eCpu: return DeviceType::cpu;
    default: return DeviceType::other;
  }
}

std::string version_text(std::uint32_t version) {
  return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                     VK_API_VERSION_PATCH(version));
}

}  // namespace

DeviceInfo describe_device(const VkPhysicalDeviceProperties& properties,
                           const VkPhysicalDeviceMemoryProperties& memory) {
  DeviceInfo info;
  const VkPhysicalDeviceLimits& limits = properties.limits;
  info.name = properties.deviceName;
  info.type = device_type(static_cast<vk::PhysicalDeviceType>(properties.deviceType));
  info.vendor_id = properties.vendorID;
  info.device_id = properties.deviceID;
  info.driver_version = version_text(properties.driverVersion);
  info.api_version = version_text(properties.apiVersion);
  info.timestamp_period_ns = limits.timestampPeriod;
  info.limits = {.workgroup_invocations = limits.maxComputeWorkGroupInvocations,
                 .workgroup_size = std::to_array(limits.maxComputeWorkGroupSize),
                 .workgroup_count = std::to_array(limits.maxComputeWorkGroupCount),
                 .shared_memory_bytes = limits.maxComputeSharedMemorySize,
                 .push_constant_bytes = limits.maxPushConstantsSize,
                 .storage_buffers = limits.maxPerStageDescriptorStorageBuffers,
                 .storage_buffer_bytes = limits.maxStorageBufferRange,
                 .uniform_buffers = limits.maxPerStageDescriptorUniformBuffers,
                 .uniform_buffer_bytes = limits.maxUniformBufferRange,
                 .descriptor_sets = limits.maxBoundDescriptorSets};
  if (properties.apiVersion < VK_API_VERSION_1_1)
    info.unusable = "its driver offers only Vulkan 1.0, and vkbench needs 1.1";

  info.unified_memory = true;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
      info.memory_bytes = std::max<std::uint64_t>(info.memory_bytes, heap.size);
    else
      info.unified_memory = false;
  }
  // An APU shows its carve-out as a heap of its own, though it is the same memory.
  if (info.type == DeviceType::integrated) info.unified_memory = true;
  return info;
}

void describe_driver(const VkPhysicalDeviceDriverProperties& driver, DeviceInfo& device) {
  device.driver = driver.driverName;
  // vulkan.hpp spells this one MesaV3Dv.
  device.driver_id = driver.driverID == VK_DRIVER_ID_MESA_V3DV
                         ? "MesaV3DV"
                         : vk::to_string(static_cast<vk::DriverId>(driver.driverID));
  if (driver.driverInfo[0] != '\0') device.driver_version = driver.driverInfo;
}

std::optional<shader::TexelFormat> texel_format_of(VkFormat format) {
  for (const shader::FormatInfo& each : shader::texel_formats())
    if (vulkan_format(each.format) == static_cast<vk::Format>(format)) return each.format;
  return std::nullopt;
}

std::string format_name(VkFormat format) { return vk::to_string(static_cast<vk::Format>(format)); }

bool is_compressed(VkFormat format) {
  return vk::texelsPerBlock(static_cast<vk::Format>(format)) > 1;
}

VkExtent3D plane_extent(VkFormat format, std::uint32_t plane, VkExtent3D image) {
  const auto known = static_cast<vk::Format>(format);
  const auto index = static_cast<std::uint8_t>(plane);
  if (plane == 0) return image;
  return {image.width / vk::planeWidthDivisor(known, index),
          image.height / vk::planeHeightDivisor(known, index), image.depth};
}

}  // namespace vkbench::vulkan
