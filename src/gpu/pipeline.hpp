#pragma once

#include <map>
#include <vector>

#include "gpu/context.hpp"

namespace vkbench::gpu {

vk::DescriptorType descriptor_type(program::DescriptorType type);

class CompiledPipeline {
 public:
  CompiledPipeline(const Context& context, const program::Pipeline& source,
                   vk::PipelineCreateFlags flags = {});

  /// From set 0 to the last in use.
  const std::vector<vk::DescriptorSetLayout>& set_layouts() const { return set_layouts_; }
  vk::PipelineLayout layout() const { return *layout_; }
  vk::Pipeline handle() const { return *pipeline_; }

 private:
  std::vector<vk::raii::DescriptorSetLayout> owned_set_layouts_;
  std::vector<vk::DescriptorSetLayout> set_layouts_;
  vk::raii::PipelineLayout layout_{nullptr};
  vk::raii::Pipeline pipeline_{nullptr};
};

/// Makes each distinct pipeline and sampler once.
class Pipelines {
 public:
  explicit Pipelines(Context& context) : context_(&context) {}
  const CompiledPipeline& get(const program::Pipeline& pipeline);
  vk::Sampler get(const program::Sampler& sampler);

 private:
  const Context* context_;
  std::map<program::Sampler, vk::raii::Sampler> samplers_;
  std::map<program::PipelineKey, CompiledPipeline> compiled_;
  /// A key holds the address of its code, which no other code may come to have.
  std::vector<std::shared_ptr<const void>> code_owners_;
};

std::vector<ShaderStat> compile_for_statistics(const Context& context,
                                               const program::Pipeline& source);

}  // namespace vkbench::gpu
