#include "vulkan/pipeline.hpp"

#include "os/activity.hpp"
#include "program/abilities.hpp"
#include "program/features.hpp"
#include "vulkan/image.hpp"

namespace vkbench::vulkan {
namespace {

Value statistic_value(const vk::PipelineExecutableStatisticKHR& statistic) {
  using Format = vk::PipelineExecutableStatisticFormatKHR;
  switch (statistic.format) {
    case Format::eBool32: return statistic.value.b32 != VK_FALSE;
    case Format::eInt64: return statistic.value.i64;
    case Format::eUint64: return statistic.value.u64;
    default: return statistic.value.f64;
  }
}

/// Whoever counts on a subgroup's size counts on every lane of it, and matrices need them all.
bool wants_full_subgroups(const program::Pipeline& source, const DeviceInfo& device) {
  const std::uint32_t required = source.key.subgroup_size;
  return (required != 0 || !source.needs.matrix_products.empty()) &&
         has(device, program::Feature::computeFullSubgroups) &&
         source.needs.workgroup[0] % (required != 0 ? required : device.subgroup_size) == 0;
}

}  // namespace

vk::DescriptorType descriptor_type(program::DescriptorType type) {
  return static_cast<vk::DescriptorType>(type);
}

os::Watched watch_driver_compiling(const program::Pipeline& pipeline) {
  return {os::ExternalCode::driver_compiler, "the driver compiled " + pipeline.name};
}

CompiledPipeline::CompiledPipeline(const Context& context, const program::Pipeline& source,
                                   vk::PipelineCreateFlags flags) {
  const os::Watched watched = watch_driver_compiling(source);
  const vk::raii::Device& device = context.device();
  const program::PipelineKey& key = source.key;
  constexpr auto compute = vk::ShaderStageFlagBits::eCompute;
  constexpr std::uint32_t word = sizeof(std::uint32_t);

  std::vector<std::vector<vk::DescriptorSetLayoutBinding>> sets;
  for (const program::DescriptorSlot& slot : key.slots) {
    if (slot.set >= sets.size()) sets.resize(slot.set + 1);
    sets[slot.set].emplace_back(slot.binding, descriptor_type(slot.type), slot.count, compute);
  }
  for (const auto& bindings : sets) {
    owned_set_layouts_.push_back(device.createDescriptorSetLayout({{}, bindings}));
    set_layouts_.push_back(*owned_set_layouts_.back());
  }

  vk::PipelineLayoutCreateInfo layout;
  const vk::PushConstantRange push(compute, 0, key.push_bytes);
  layout.setSetLayouts(set_layouts_);
  if (push.size > 0) layout.setPushConstantRanges(push);
  layout_ = device.createPipelineLayout(layout);

  std::vector<std::uint32_t> values;
  std::vector<vk::SpecializationMapEntry> entries;
  for (const auto& [id, value] : key.constants) {
    entries.emplace_back(id, static_cast<std::uint32_t>(values.size()) * word, word);
    values.push_back(value);
  }
  const vk::SpecializationInfo constants(static_cast<std::uint32_t>(entries.size()), entries.data(),
                                         values.size() * word, values.data());

  const vk::raii::ShaderModule module(
      device, vk::ShaderModuleCreateInfo({}, key.code_words * word, key.code));
  vk::PipelineShaderStageCreateInfo stage({}, compute, *module, key.entry.c_str(), &constants);
  const DeviceInfo& info = context.physical().info();
  const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup(key.subgroup_size);
  // A device that gives no choice has that size already, or the case would have been skipped.
  if (key.subgroup_size != 0 && program::abilities_of(info).subgroup_choice)
    stage.pNext = &subgroup;
  if (wants_full_subgroups(source, info))
    stage.flags = vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups;
  flags |= vk::PipelineCreateFlagBits::eDispatchBase;
  pipeline_ = device.createComputePipeline(nullptr, {flags, stage, *layout_});
}

std::shared_ptr<const CompiledPipeline> Pipelines::get(const program::Pipeline& pipeline) {
  std::unique_lock lock(compiled_mutex_);
  if (const auto known = compiled_.find(pipeline.key);
      known != compiled_.end() && !known->second.is_stale())
    return known->second.compiled;
  lock.unlock();
  Entry entry{std::make_shared<CompiledPipeline>(*context_, pipeline), std::nullopt};
  if (pipeline.kernel) entry.code_owner = pipeline.kernel;
  lock.lock();
  std::erase_if(compiled_, [](const auto& known) { return known.second.is_stale(); });
  return compiled_.try_emplace(pipeline.key, std::move(entry)).first->second.compiled;
}

vk::Sampler Pipelines::get(const program::Sampler& sampler) {
  if (!samplers_.contains(sampler))
    samplers_.emplace(sampler, make_sampler(context_->device(), sampler));
  return *samplers_.at(sampler);
}

std::vector<ShaderStat> compile_for_statistics(const Context& context,
                                               const program::Pipeline& source) {
  const vk::raii::Device& device = context.device();
  const CompiledPipeline pipeline(context, source,
                                  vk::PipelineCreateFlagBits::eCaptureStatisticsKHR);
  const std::size_t executables =
      device.getPipelineExecutablePropertiesKHR({pipeline.handle()}).size();
  std::vector<ShaderStat> stats;
  for (std::uint32_t index = 0; index < executables; ++index)
    for (const auto& statistic :
         device.getPipelineExecutableStatisticsKHR({pipeline.handle(), index}))
      stats.push_back({.name = statistic.name.data(),
                       .value = statistic_value(statistic),
                       .shader = source.name});
  return stats;
}

}  // namespace vkbench::vulkan
