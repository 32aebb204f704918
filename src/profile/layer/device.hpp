#pragma once

#include "profile/layer/link.hpp"
#include "profile/layer/registry.hpp"
#include "profile/layer/submissions.hpp"

namespace vkbench::profile::layer {

struct CommandPool {
  std::uint32_t family;
  bool is_protected;
  std::set<VkCommandBuffer> command_buffers{};
};

/// All that the layer keeps for one logical device. Each member may use those above it.
struct Device {
  explicit Device(Driver opened) : driver(std::move(opened)) {}

  /// Tells vkbench, unless it has been told the same.
  void warn(const char* text) {
    const std::scoped_lock lock(mutex);
    if (warnings.insert(text).second) tell(Warning{text});
  }
  /// Several threads may submit or execute one command buffer at once.
  std::shared_ptr<Recording> take_twin(CommandBuffer& commands) {
    const std::scoped_lock lock(mutex);
    return std::exchange(commands.twin, nullptr);
  }

  const Driver driver;
  const DeviceFunctions& vk = driver.vk;
  std::mutex mutex;
  std::set<const char*> warnings;
  /// The driver has commands that are newer than the layer, and a twin would lack those.
  std::atomic<bool> has_unknown_commands = false;
  /// The program has shaders that use addresses, or descriptors that may change once they are
  /// bound. A snapshot may then copy from a resource that the program is free to destroy.
  std::atomic<bool> needs_revocable_snapshots = false;
  Supplies supplies{driver};

  Registry<VkShaderModule, ShaderModule> modules;
  Registry<VkPipeline, Pipeline> pipelines;
#ifdef VK_EXT_shader_object
  Registry<VkShaderEXT, Pipeline> shaders;
#endif
  Registry<VkBuffer, const Buffer> buffers;  ///< Only those that can be copied
  Registry<VkBuffer, const AddressedBuffer> addressed;
  Registry<VkBufferView, const BufferView> buffer_views;
  Registry<VkImage, const ImageFacts> images;
  Registry<VkImageView, const ImageView> image_views;
  Registry<VkSampler, const SamplerFacts> samplers;
  Registry<VkDescriptorSetLayout, const SetLayout> set_layouts;
  Registry<VkPipelineLayout, const PipelineLayout> pipeline_layouts;
  Registry<VkDescriptorUpdateTemplate, const UpdateTemplate> templates;
  Registry<VkDescriptorPool, std::set<VkDescriptorSet>> descriptor_pools;
  Registry<VkDescriptorSet, DescriptorSet> sets;
  Registry<VkQueue, Queue> queues;
  Registry<VkCommandPool, CommandPool> command_pools;
  Registry<VkCommandBuffer, CommandBuffer> command_buffers;
  Submissions submissions{*this};
};

using Devices = Registry<void*, Device>;  ///< By dispatch key

/// The device that a device, a queue or a command buffer belongs to.
inline Device& device_of(void* handle) { return *immortal<Devices>().find(dispatch_key(handle)); }

/// Stands for a function that destroys an object of a registry.
template <auto Next, auto Known, class Handle>
void forget(VkDevice handle, Handle object, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  (device.*Known).remove(object);
  (device.vk.*Next)(handle, object, allocator);
}

#define VKBENCH_FORGETTING_HOOK(name, registry) \
  VKBENCH_HOOK(name, forget<&DeviceFunctions::name, &Device::registry>)

}  // namespace vkbench::profile::layer
