#pragma once

#include <vulkan/vulkan_core.h>

#include <map>
#include <string_view>

// The functions of the next layer down, and the hooks that stand in for them.
namespace vkbench::profile::layer {

// clang-format off
#define VKBENCH_INSTANCE_FUNCTIONS(F) \
  F(vkDestroyInstance) F(vkEnumerateDeviceExtensionProperties) \
  F(vkGetPhysicalDeviceImageFormatProperties) F(vkGetPhysicalDeviceMemoryProperties) \
  F(vkGetPhysicalDeviceProperties) F(vkGetPhysicalDeviceProperties2KHR) \
  F(vkGetPhysicalDeviceQueueFamilyProperties)

#define VKBENCH_DEVICE_FUNCTIONS(F) \
  F(vkDestroyDevice) F(vkGetDeviceQueue) F(vkGetDeviceQueue2) F(vkQueueSubmit) F(vkQueueSubmit2) \
  F(vkQueueWaitIdle) F(vkDeviceWaitIdle) F(vkWaitForFences) F(vkGetFenceStatus) \
  F(vkWaitSemaphores) F(vkGetSemaphoreCounterValue) F(vkGetEventStatus) \
  F(vkCreateFence) F(vkDestroyFence) \
  F(vkCreateCommandPool) F(vkResetCommandPool) F(vkDestroyCommandPool) \
  F(vkAllocateCommandBuffers) F(vkFreeCommandBuffers) F(vkBeginCommandBuffer) F(vkEndCommandBuffer) \
  F(vkCreateQueryPool) F(vkResetQueryPool) F(vkGetQueryPoolResults) F(vkDestroyQueryPool) \
  F(vkAllocateMemory) F(vkMapMemory) F(vkFreeMemory) \
  F(vkCreateBuffer) F(vkGetBufferMemoryRequirements) F(vkBindBufferMemory) F(vkDestroyBuffer) \
  F(vkGetBufferDeviceAddress) F(vkCreateBufferView) F(vkDestroyBufferView) \
  F(vkCreateImage) F(vkDestroyImage) F(vkCreateImageView) F(vkDestroyImageView) \
  F(vkCreateSampler) F(vkDestroySampler) \
  F(vkCreateShaderModule) F(vkDestroyShaderModule) F(vkCreateComputePipelines) F(vkDestroyPipeline) \
  F(vkCreatePipelineLayout) F(vkDestroyPipelineLayout) \
  F(vkCreateDescriptorSetLayout) F(vkDestroyDescriptorSetLayout) \
  F(vkResetDescriptorPool) F(vkDestroyDescriptorPool) \
  F(vkAllocateDescriptorSets) F(vkFreeDescriptorSets) F(vkUpdateDescriptorSets) \
  F(vkCreateDescriptorUpdateTemplate) F(vkDestroyDescriptorUpdateTemplate) \
  F(vkUpdateDescriptorSetWithTemplate) \
  F(vkSetDebugUtilsObjectNameEXT) F(vkQueueBeginDebugUtilsLabelEXT) F(vkQueueEndDebugUtilsLabelEXT) \
  VKBENCH_SHADER_OBJECT_FUNCTIONS(F)

#ifdef VK_EXT_shader_object
#define VKBENCH_SHADER_OBJECT_FUNCTIONS(F) F(vkCreateShadersEXT) F(vkDestroyShaderEXT)
#else
#define VKBENCH_SHADER_OBJECT_FUNCTIONS(F)
#endif
// clang-format on

#define VKBENCH_FUNCTION(name) PFN_##name name = nullptr;
struct InstanceFunctions {
  VKBENCH_INSTANCE_FUNCTIONS(VKBENCH_FUNCTION)
};
struct DeviceFunctions {
  VKBENCH_DEVICE_FUNCTIONS(VKBENCH_FUNCTION)
#include "vulkan_commands.inc"
};
#undef VKBENCH_FUNCTION

using Hooks = std::map<std::string_view, PFN_vkVoidFunction>;  ///< By the function's name

/// An entry for Hooks. The hook must have the function's exact type.
#define VKBENCH_HOOK(name, ...) \
  Hooks::value_type { #name, reinterpret_cast<PFN_vkVoidFunction>(PFN_##name{__VA_ARGS__}) }

Hooks queue_hooks();
Hooks pipeline_hooks();
Hooks command_pool_hooks();
Hooks timing_hooks();
// These four are needed only for capturing.
Hooks resource_hooks();
Hooks descriptor_hooks();
Hooks binding_hooks();
Hooks mirroring_hooks();

/// The structure of that type in a chain; null if there is none.
template <class Struct>
const Struct* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Struct*>(link);
}

/// A structure with only its type set.
template <class Struct>
Struct blank(VkStructureType type) {
  Struct made{};  // NOLINT(bugprone-invalid-enum-default-initialization): the driver fills those in
  made.sType = type;
  return made;
}

}  // namespace vkbench::profile::layer
