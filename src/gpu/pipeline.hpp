#pragma once

#include <map>
#include <tuple>
#include <vector>

#include "gpu/context.hpp"

namespace vkbench::gpu {

inline vk::DescriptorType descriptor_type(const Slot& slot) {
  return slot.uniform ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer;
}

/// A shader compiled with one dispatch's constants and layout.
class Pipeline {
 public:
  Pipeline(const vk::raii::Device& device, const Dispatch& dispatch,
           vk::PipelineCreateFlags flags = {});

  /// From set 0 to the last in use.
  const std::vector<vk::DescriptorSetLayout>& set_layouts() const { return set_layouts_; }
  vk::PipelineLayout layout() const { return *layout_; }
  vk::Pipeline handle() const { return *pipeline_; }

 private:
  Shader shader_;
  std::vector<vk::raii::DescriptorSetLayout> owned_set_layouts_;
  std::vector<vk::DescriptorSetLayout> set_layouts_;
  vk::raii::PipelineLayout layout_{nullptr};
  vk::raii::Pipeline pipeline_{nullptr};
};

/// Compiles each distinct pipeline once.
class Pipelines {
 public:
  explicit Pipelines(Context& context) : device_(&context.device()) {}
  const Pipeline& get(const Dispatch& dispatch);

 private:
  using Key = std::tuple<const std::uint32_t*, std::uint32_t, std::vector<std::uint32_t>,
                         std::size_t, std::size_t>;
  const vk::raii::Device* device_;
  std::map<Key, Pipeline> pipelines_;
};

std::vector<ShaderStat> compile_for_statistics(const vk::raii::Device& device,
                                               const Dispatch& dispatch);

}  // namespace vkbench::gpu
