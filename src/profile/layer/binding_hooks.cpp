// The commands that give a dispatch its resources, and the hooks that fill a twin with all others.
#include "profile/layer/command_hook.hpp"

namespace vkbench::profile::layer {
namespace {

bool includes_compute(VkShaderStageFlags stages) {
  return (stages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
}

void bind_sets(CommandBuffer& commands, std::uint32_t number, std::span<const VkDescriptorSet> sets,
               std::span<const std::uint32_t> dynamic_offsets) {
  const Stall stall;
  for (VkDescriptorSet handle : sets) {
    const std::shared_ptr<DescriptorSet> set = commands.device->sets.find(handle);
    commands.bindings.sets.erase(number++);
    if (!set || set->dynamic_count() > dynamic_offsets.size()) continue;
    const std::span own = dynamic_offsets.first(set->dynamic_count());
    commands.bindings.sets[number - 1] = {set, {own.begin(), own.end()}};
    dynamic_offsets = dynamic_offsets.subspan(own.size());
  }
}

/// The set that pushed descriptors go into. It keeps earlier ones if its layout is the same.
DescriptorSet& pushed_set(CommandBuffer& commands, VkPipelineLayout pipeline_layout,
                          std::uint32_t number) {
  const auto layouts = commands.device->pipeline_layouts.find(pipeline_layout);
  const auto layout = layouts ? layouts->at(number) : std::make_shared<const SetLayout>();
  Bindings::Set& set = commands.bindings.sets[number];
  if (!set.is_pushed || &set.descriptors->layout() != layout.get())
    set = {std::make_shared<DescriptorSet>(layout), {}, true};
  return *set.descriptors;
}

void push_descriptors(CommandBuffer& commands, VkPipelineLayout layout, std::uint32_t number,
                      std::span<const VkWriteDescriptorSet> writes) {
  const Stall stall;
  for (const VkWriteDescriptorSet& write : writes)
    pushed_set(commands, layout, number).write(*commands.device, write);
}

void push_constants(CommandBuffer& commands, std::uint32_t offset, std::uint32_t size,
                    const void* values) {
  std::vector<std::byte>& push = commands.bindings.push;
  push.resize(std::max<std::size_t>(push.size(), offset + size));
  std::copy_n(static_cast<const std::byte*>(values), size, push.begin() + offset);
}

constexpr auto on_bind_sets =
    [](CommandBuffer& commands, const Issue& issue, VkPipelineBindPoint point,
       VkPipelineLayout /*layout*/, std::uint32_t first, std::uint32_t count,
       const VkDescriptorSet* sets, std::uint32_t offset_count, const std::uint32_t* offsets) {
      commands.mirror(issue);
      if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        bind_sets(commands, first, {sets, count}, {offsets, offset_count});
    };

constexpr auto on_push_descriptors = [](CommandBuffer& commands, const Issue& issue,
                                        VkPipelineBindPoint point, VkPipelineLayout layout,
                                        std::uint32_t set, std::uint32_t count,
                                        const VkWriteDescriptorSet* writes) {
  commands.mirror(issue);
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
    push_descriptors(commands, layout, set, {writes, count});
};

constexpr auto on_push_with_template =
    [](CommandBuffer& commands, const Issue& issue, VkDescriptorUpdateTemplate handle,
       VkPipelineLayout layout, std::uint32_t set, const void* data) {
      commands.mirror(issue);
      if (const auto entries = commands.device->templates.find(handle); entries->pushes_for_compute)
        pushed_set(commands, layout, set).write(*commands.device, *entries, data);
    };

constexpr auto on_push_constants =
    [](CommandBuffer& commands, const Issue& issue, VkPipelineLayout /*layout*/,
       VkShaderStageFlags stages, std::uint32_t offset, std::uint32_t size, const void* values) {
      commands.mirror(issue);
      if (includes_compute(stages)) push_constants(commands, offset, size, values);
    };

/// The layer cannot read descriptor buffers, and they replace the sets that were bound.
constexpr auto on_descriptor_buffers = [](CommandBuffer& commands, const Issue& issue,
                                          auto... /*arguments*/) {
  commands.mirror(issue);
  commands.bindings.sets.clear();
};

#ifdef VK_VERSION_1_4
constexpr auto on_bind_sets2 = [](CommandBuffer& commands, const Issue& issue,
                                  const VkBindDescriptorSetsInfo* info) {
  commands.mirror(issue);
  if (includes_compute(info->stageFlags))
    bind_sets(commands, info->firstSet, {info->pDescriptorSets, info->descriptorSetCount},
              {info->pDynamicOffsets, info->dynamicOffsetCount});
};

constexpr auto on_push_descriptors2 = [](CommandBuffer& commands, const Issue& issue,
                                         const VkPushDescriptorSetInfo* info) {
  commands.mirror(issue);
  if (includes_compute(info->stageFlags))
    push_descriptors(commands, info->layout, info->set,
                     {info->pDescriptorWrites, info->descriptorWriteCount});
};

constexpr auto on_push_with_template2 = [](CommandBuffer& commands, const Issue& issue,
                                           const VkPushDescriptorSetWithTemplateInfo* info) {
  on_push_with_template(commands, issue, info->descriptorUpdateTemplate, info->layout, info->set,
                        info->pData);
};

constexpr auto on_push_constants2 = [](CommandBuffer& commands, const Issue& issue,
                                       const VkPushConstantsInfo* info) {
  on_push_constants(commands, issue, info->layout, info->stageFlags, info->offset, info->size,
                    info->pValues);
};
#endif

constexpr auto on_any_command = [](CommandBuffer& commands, const Issue& issue,
                                   auto... /*arguments*/) { commands.mirror(issue); };

}  // namespace

Hooks binding_hooks() {
  return {
      VKBENCH_COMMAND_HOOK(vkCmdBindDescriptorSets, on_bind_sets),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSetKHR, on_push_descriptors),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSetWithTemplateKHR, on_push_with_template),
      VKBENCH_COMMAND_HOOK(vkCmdPushConstants, on_push_constants),
      VKBENCH_COMMAND_HOOK(vkCmdSetDescriptorBufferOffsetsEXT, on_descriptor_buffers),
#ifdef VK_VERSION_1_4
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSet, on_push_descriptors),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSetWithTemplate, on_push_with_template),
      VKBENCH_COMMAND_HOOK(vkCmdBindDescriptorSets2, on_bind_sets2),
      VKBENCH_COMMAND_HOOK(vkCmdBindDescriptorSets2KHR, on_bind_sets2),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSet2, on_push_descriptors2),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSet2KHR, on_push_descriptors2),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSetWithTemplate2, on_push_with_template2),
      VKBENCH_COMMAND_HOOK(vkCmdPushDescriptorSetWithTemplate2KHR, on_push_with_template2),
      VKBENCH_COMMAND_HOOK(vkCmdPushConstants2, on_push_constants2),
      VKBENCH_COMMAND_HOOK(vkCmdPushConstants2KHR, on_push_constants2),
      VKBENCH_COMMAND_HOOK(vkCmdSetDescriptorBufferOffsets2EXT, on_descriptor_buffers),
#endif
  };
}

Hooks mirroring_hooks() {
  return {
#define VKBENCH_FUNCTION(name) VKBENCH_COMMAND_HOOK(name, on_any_command),
#include "vulkan_commands.inc"
#undef VKBENCH_FUNCTION
  };
}

}  // namespace vkbench::profile::layer
