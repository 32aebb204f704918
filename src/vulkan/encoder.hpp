#pragma once

#include <memory>
#include <set>
#include <vector>

#include "vulkan/pipeline.hpp"

namespace vkbench::vulkan {

/// Writes steps into one command buffer, and owns all that it refers to.
class Encoder {
 public:
  /// `steps` are all that will be encoded.
  Encoder(Context& context, std::shared_ptr<Pipelines> pipelines,
          std::span<const program::Step> steps, Resources resources);

  const vk::raii::CommandBuffer& commands() const { return commands_; }
  /// The stages that the steps use.
  vk::PipelineStageFlags stages() const { return stages_; }
  /// Encodes a step after the barrier that it asks for. The first step gets no barrier.
  void encode(const program::Step& step);

 private:
  void encode_command(const program::Dispatch& dispatch);
  void encode_command(const program::Copy& copy) const;
  void encode_command(const program::Fill& fill) const;
  void encode_command(const program::ImageCopy& copy) const;
  void bind_descriptors(const CompiledPipeline& pipeline, const program::Dispatch& dispatch);
  void write_descriptor(vk::WriteDescriptorSet write, const program::Descriptor& descriptor) const;
  void launch(const program::Dispatch& dispatch) const;
  vk::DescriptorBufferInfo locate(const Buffer& range) const;
  template <class Kind>
  const Kind& storage(std::uint32_t resource) const {
    return dynamic_cast<const Kind&>(*resources_.at(resource));
  }

  Context* context_;
  std::shared_ptr<Pipelines> pipelines_;
  std::set<std::shared_ptr<const CompiledPipeline>> used_pipelines_;
  std::vector<std::shared_ptr<Storage>> resources_;
  vk::PipelineStageFlags stages_;
  vk::raii::DescriptorPool descriptors_{nullptr};
  vk::raii::CommandBuffer commands_;
  const CompiledPipeline* bound_ = nullptr;
  bool started_ = false;
};

}  // namespace vkbench::vulkan
