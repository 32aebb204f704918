#include "gpu/pipeline.hpp"

namespace vkbench::gpu {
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

}  // namespace

Pipeline::Pipeline(const vk::raii::Device& device, const Dispatch& dispatch,
                   vk::PipelineCreateFlags flags)
    : shader_(dispatch.shader) {
  constexpr auto compute = vk::ShaderStageFlagBits::eCompute;
  constexpr std::uint32_t word = sizeof(std::uint32_t);

  std::vector<std::vector<vk::DescriptorSetLayoutBinding>> sets;
  for (std::uint32_t buffer = 0; buffer < dispatch.buffers.size(); ++buffer) {
    const Slot slot = shader_.slot(buffer);
    if (slot.set >= sets.size()) sets.resize(slot.set + 1);
    sets[slot.set].emplace_back(slot.binding, descriptor_type(slot), 1, compute);
  }
  for (const auto& bindings : sets) {
    owned_set_layouts_.push_back(device.createDescriptorSetLayout({{}, bindings}));
    set_layouts_.push_back(*owned_set_layouts_.back());
  }

  vk::PipelineLayoutCreateInfo layout;
  const vk::PushConstantRange push(compute, 0,
                                   static_cast<std::uint32_t>(dispatch.push.size()) * word);
  layout.setSetLayouts(set_layouts_);
  if (push.size > 0) layout.setPushConstantRanges(push);
  layout_ = device.createPipelineLayout(layout);

  std::vector<std::uint32_t> values{dispatch.workgroup_size};
  values.insert(values.end(), dispatch.constants.begin(), dispatch.constants.end());
  std::vector<vk::SpecializationMapEntry> entries;
  for (std::uint32_t id = dispatch.workgroup_size == 0 ? 1 : 0; id < values.size(); ++id)
    entries.emplace_back(id, id * word, word);
  const vk::SpecializationInfo constants(static_cast<std::uint32_t>(entries.size()), entries.data(),
                                         values.size() * word, values.data());

  const vk::raii::ShaderModule module(
      device, vk::ShaderModuleCreateInfo({}, shader_.spirv.size_bytes(), shader_.spirv.data()));
  const vk::PipelineShaderStageCreateInfo stage({}, compute, *module, shader_.entry, &constants);
  flags |= vk::PipelineCreateFlagBits::eDispatchBase;
  pipeline_ = device.createComputePipeline(nullptr, {flags, stage, *layout_});
}

const Pipeline& Pipelines::get(const Dispatch& dispatch) {
  const Key key(dispatch.shader.spirv.data(), dispatch.workgroup_size, dispatch.constants,
                dispatch.buffers.size(), dispatch.push.size());
  return pipelines_.try_emplace(key, *device_, dispatch).first->second;
}

std::vector<ShaderStat> compile_for_statistics(const vk::raii::Device& device,
                                               const Dispatch& dispatch) {
  const Pipeline pipeline(device, dispatch, vk::PipelineCreateFlagBits::eCaptureStatisticsKHR);
  const std::size_t executables =
      device.getPipelineExecutablePropertiesKHR({pipeline.handle()}).size();
  std::vector<ShaderStat> stats;
  for (std::uint32_t index = 0; index < executables; ++index)
    for (const auto& statistic :
         device.getPipelineExecutableStatisticsKHR({pipeline.handle(), index}))
      stats.push_back({.name = statistic.name.data(),
                       .value = statistic_value(statistic),
                       .shader = std::string(dispatch.shader.name)});
  return stats;
}

}  // namespace vkbench::gpu
