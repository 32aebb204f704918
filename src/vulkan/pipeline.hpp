#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "vulkan/context.hpp"

namespace vkbench::vulkan {

vk::DescriptorType descriptor_type(program::DescriptorType type);

os::Watched watch_driver_compiling(const program::Pipeline& pipeline);

class CompiledPipeline {
 public:
  CompiledPipeline(const Context& context, const program::Pipeline& source,
                   vk::PipelineCreateFlags flags = {});

  /// The layout of each descriptor set, from set 0 to the last in use.
  const std::vector<vk::DescriptorSetLayout>& set_layouts() const { return set_layouts_; }
  vk::PipelineLayout layout() const { return *layout_; }
  vk::Pipeline handle() const { return *pipeline_; }

 private:
  std::vector<vk::raii::DescriptorSetLayout> owned_set_layouts_;
  std::vector<vk::DescriptorSetLayout> set_layouts_;
  vk::raii::PipelineLayout layout_{nullptr};
  vk::raii::Pipeline pipeline_{nullptr};
};

/// Makes each distinct pipeline and sampler once, and lets a pipeline go once its code has gone.
class Pipelines {
 public:
  explicit Pipelines(Context& context) : context_(&context) {}
  /// Several threads may call this one at once.
  std::shared_ptr<const CompiledPipeline> get(const program::Pipeline& pipeline);
  vk::Sampler get(const program::Sampler& sampler);

 private:
  struct Entry {
    std::shared_ptr<const CompiledPipeline> compiled;
    std::optional<std::weak_ptr<const void>> code_owner;  ///< Empty if the code is embedded

    /// Its key holds an address, which other code may have by now.
    bool is_stale() const { return code_owner && code_owner->expired(); }
  };

  const Context* context_;
  std::map<program::Sampler, vk::raii::Sampler> samplers_;
  std::mutex compiled_mutex_;
  std::map<program::PipelineKey, Entry> compiled_;
};

std::vector<ShaderStat> compile_for_statistics(const Context& context,
                                               const program::Pipeline& source);

}  // namespace vkbench::vulkan
