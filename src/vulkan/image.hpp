#pragma once

#include "vulkan/memory.hpp"

namespace vkbench::vulkan {

/// An image, with the buffer that its texels are copied to and from.
class ImageStorage final : public DeviceStorage {
 public:
  ImageStorage(Context& context, const std::shared_ptr<HostTransfers>& transfers,
               const program::ImageType& type);

  vk::ImageView view() const { return *view_; }
  void record_copy(const vk::raii::CommandBuffer& commands,
                   program::ImageCopy::Direction direction) const;

 private:
  vk::BufferImageCopy whole_;
  vk::raii::DeviceMemory memory_{nullptr};
  vk::raii::Image image_{nullptr};
  vk::raii::ImageView view_{nullptr};
};

vk::raii::Sampler make_sampler(const vk::raii::Device& device, const program::Sampler& sampler);

}  // namespace vkbench::vulkan
