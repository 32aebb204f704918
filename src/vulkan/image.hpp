#pragma once

#include "vulkan/memory.hpp"

namespace vkbench::vulkan {

/// An image, with the buffer that its texels are copied to and from.
class ImageStorage final : public DeviceStorage {
 public:
  ImageStorage(Context& context, const std::shared_ptr<HostTransfers>& transfers,
               const program::ImageType& type);

  /// A view of one level, or else of all.
  vk::ImageView view(std::optional<std::uint32_t> level) const {
    return level ? *level_views_.at(*level) : *view_;
  }
  void record_copy(const vk::raii::CommandBuffer& commands,
                   program::ImageCopy::Direction direction) const;

 private:
  std::vector<vk::BufferImageCopy> regions_;  ///< One for each level
  vk::raii::DeviceMemory memory_{nullptr};
  vk::raii::Image image_{nullptr};
  vk::raii::ImageView view_{nullptr};
  std::vector<vk::raii::ImageView> level_views_;
};

vk::raii::Sampler make_sampler(const vk::raii::Device& device, const program::Sampler& sampler);

}  // namespace vkbench::vulkan
