// Devices that work, and are unlike lavapipe.
#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

#include "describe.hpp"

namespace fault {
namespace {

void least_limits(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  VkPhysicalDeviceLimits& limits = properties.limits;
  properties.apiVersion = VK_API_VERSION_1_1;
  limits.maxComputeWorkGroupInvocations = 128;
  limits.maxComputeWorkGroupSize[0] = limits.maxComputeWorkGroupSize[1] = 128;
  limits.maxComputeWorkGroupSize[2] = 64;
  limits.maxComputeSharedMemorySize = 16384;
  limits.maxPerStageDescriptorStorageBuffers = 4;
  limits.minStorageBufferOffsetAlignment = 256;
}

void small_bindings(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  properties.limits.maxStorageBufferRange = 1 << 20;
}

/// Past what Vulkan allows, so that the validation layer finds fault with the bindings.
void illegal_alignment(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  properties.limits.minStorageBufferOffsetAlignment = 1 << 20;
}

void basic_subgroups(VkPhysicalDeviceProperties& /*properties*/, void* chain) {
  if (auto* subgroup = find_in<VkPhysicalDeviceSubgroupProperties>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES))
    subgroup->supportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT;
}

void vulkan_1_0(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  properties.apiVersion = VK_API_VERSION_1_0;
}

void hostile_name(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  std::ranges::copy("llvmpipe \x1b[31m\xff\n=1+1 <script> \"x\" | y", properties.deviceName);
}

void compute_only(VkQueueFamilyProperties& queue) { queue.queueFlags = VK_QUEUE_COMPUTE_BIT; }

void drop_shared_int64_atomics(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
  NEXT(vkGetPhysicalDeviceFeatures2)(physical, features);
  if (auto* atomics = find_in<VkPhysicalDeviceVulkan12Features>(
          features->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES))
    atomics->shaderSharedInt64Atomics = VK_FALSE;
}

Hooks no_extensions() {
  return HOOK(vkEnumerateDeviceExtensionProperties,
              [](auto /*physical*/, auto /*layer*/, auto count, auto /*out*/) {
                *count = 0;
                return VK_SUCCESS;
              });
}

/// Each workgroup takes 2 ms, on any host, but for as many along x as VKBENCH_FAULT_AT says.
Hooks slow_workgroups() {
  static const auto idle =
      static_cast<std::uint32_t>(std::stoul("0" + variable("VKBENCH_FAULT_AT")));
  static std::map<VkCommandBuffer, std::uint32_t> groups;
  return HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                groups[commands] = 0;
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdDispatch,
              [](auto commands, auto x, auto y, auto z) {
                groups[commands] += (std::max(x, idle) - idle) * y * z;
                NEXT(vkCmdDispatch)(commands, x, y, z);
              }) +
         HOOK(vkCmdDispatchBase,
              [](auto commands, auto base_x, auto base_y, auto base_z, auto x, auto y, auto z) {
                groups[commands] += (std::max(base_x + x, idle) - std::max(base_x, idle)) * y * z;
                NEXT(vkCmdDispatchBase)(commands, base_x, base_y, base_z, x, y, z);
              }) +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           std::this_thread::sleep_for(groups[*submit->pCommandBuffers] *
                                       std::chrono::milliseconds(2));
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

/// The host gets a copy of the memory, which only a flush or an invalidation brings into step.
namespace non_coherent {

struct Shadow {
  std::vector<char> copy;
  void* real = nullptr;
};
std::map<VkDeviceMemory, Shadow> shadows;

void drop_coherence(VkPhysicalDeviceMemoryProperties& memory) {
  memory.memoryTypes[0].propertyFlags &= ~VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
}

/// Flushing takes time in proportion to the range, so it must be about what was touched.
void copy_range(const VkMappedMemoryRange& range, void* to, const void* from) {
  constexpr VkDeviceSize chunk = 4 << 20;
  const VkDeviceSize bytes = std::min(range.size, shadows[range.memory].copy.size() - range.offset);
  if (bytes > chunk + 512) announce("a flush of more than one chunk");
  std::memcpy(static_cast<char*>(to) + range.offset, static_cast<const char*>(from) + range.offset,
              bytes);
}

Hooks hooks() {
  return edit_memory<drop_coherence>() +
         HOOK(vkAllocateMemory,
              [](auto handle, auto info, auto allocator, auto memory) {
                const VkResult result = NEXT(vkAllocateMemory)(handle, info, allocator, memory);
                shadows[*memory].copy.assign(info->allocationSize, 0);
                return result;
              }) +
         HOOK(vkMapMemory,
              [](auto handle, auto memory, auto offset, auto size, auto flags, auto data) {
                *data = shadows[memory].copy.data();
                return NEXT(vkMapMemory)(handle, memory, offset, size, flags,
                                         &shadows[memory].real);
              }) +
         HOOK(vkFlushMappedMemoryRanges,
              [](auto /*handle*/, auto /*count*/, auto range) {
                const Shadow& shadow = shadows[range->memory];
                copy_range(*range, shadow.real, shadow.copy.data());
                return VK_SUCCESS;
              }) +
         HOOK(vkInvalidateMappedMemoryRanges, [](auto /*handle*/, auto /*count*/, auto range) {
           Shadow& shadow = shadows[range->memory];
           copy_range(*range, shadow.copy.data(), shadow.real);
           return VK_SUCCESS;
         });
}

}  // namespace non_coherent

/// A GPU whose own memory the host cannot map.
namespace discrete {

void rename_type(VkPhysicalDeviceProperties& properties, void* /*chain*/) {
  properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

void two_heaps(VkPhysicalDeviceMemoryProperties& memory) {
  memory.memoryHeapCount = memory.memoryTypeCount = 2;
  memory.memoryHeaps[1] = {memory.memoryHeaps[0].size, 0};
  memory.memoryTypes[0] = {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, 0};
  memory.memoryTypes[1] = {
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, 1};
}

Hooks hooks() {
  return edit_properties<rename_type>() + edit_memory<two_heaps>() +
         HOOK(vkGetBufferMemoryRequirements,
              [](auto handle, auto buffer, auto needs) {
                NEXT(vkGetBufferMemoryRequirements)(handle, buffer, needs);
                needs->memoryTypeBits = 0b11;
              }) +
         HOOK(vkAllocateMemory, [](auto handle, auto info, auto... rest) {
           VkMemoryAllocateInfo real = *info;
           real.memoryTypeIndex = 0;
           return NEXT(vkAllocateMemory)(handle, &real, rest...);
         });
}

}  // namespace discrete

}  // namespace

Faults shape_faults() {
  return {
      {"least-limits", edit_properties<least_limits>() + no_extensions()},
      {"small-bindings", edit_properties<small_bindings>()},
      {"illegal-alignment", edit_properties<illegal_alignment>()},
      {"no-subgroup-arithmetic", edit_properties<basic_subgroups>()},
      {"no-shared-int64-atomics", HOOK(vkGetPhysicalDeviceFeatures2, drop_shared_int64_atomics)},
      {"vulkan-1.0", edit_properties<vulkan_1_0>()},
      {"hostile-name", edit_properties<hostile_name>()},
      {"no-device", HOOK(vkEnumeratePhysicalDevices,
                         [](auto... /*all*/) { return VK_ERROR_INITIALIZATION_FAILED; })},
      {"slow", slow_workgroups()},
      {"compute-only", edit_queue<compute_only>()},
      {"non-coherent", non_coherent::hooks()},
      {"discrete", discrete::hooks()}};
}

}  // namespace fault
