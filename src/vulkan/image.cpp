#include "vulkan/image.hpp"

#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {
namespace {

using shader::ImageKind;

std::pair<vk::ImageType, vk::ImageViewType> vulkan_types(ImageKind kind) {
  switch (kind) {
    case ImageKind::line: return {vk::ImageType::e1D, vk::ImageViewType::e1D};
    case ImageKind::lines: return {vk::ImageType::e1D, vk::ImageViewType::e1DArray};
    case ImageKind::plane: return {vk::ImageType::e2D, vk::ImageViewType::e2D};
    case ImageKind::planes: return {vk::ImageType::e2D, vk::ImageViewType::e2DArray};
    case ImageKind::cube: return {vk::ImageType::e2D, vk::ImageViewType::eCube};
    default: return {vk::ImageType::e3D, vk::ImageViewType::e3D};
  }
}

vk::BufferImageCopy whole_level(const shader::ImageShape& shape, std::uint32_t level) {
  Extent sides = shape.level(level).size;
  const std::size_t dimensions = dimensions_of(shape.kind);
  const std::uint64_t layers =
      dimensions < sides_of(shape.kind) ? std::exchange(sides.at(dimensions), 1) : 1;
  const auto u32 = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  return vk::BufferImageCopy(program::guard_bytes + shape.start_of(level))
      .setImageSubresource({vk::ImageAspectFlagBits::eColor, level, 0, u32(layers)})
      .setImageExtent({u32(sides[0]), u32(sides[1]), u32(sides[2])});
}

}  // namespace

ImageStorage::ImageStorage(Context& context, const std::shared_ptr<HostTransfers>& transfers,
                           const program::ImageType& type)
    : DeviceStorage(context, transfers, {type.shape.bytes()}) {
  const std::uint32_t levels = type.shape.levels;
  for (std::uint32_t level = 0; level < levels; ++level)
    regions_.push_back(whole_level(type.shape, level));
  using Usage = vk::ImageUsageFlagBits;
  const auto [image_type, view_type] = vulkan_types(type.shape.kind);
  vk::ImageCreateInfo info({}, image_type, vulkan_format(type.shape.format),
                           regions_[0].imageExtent, levels,
                           regions_[0].imageSubresource.layerCount);
  if (type.shape.kind == ImageKind::cube) info.flags = vk::ImageCreateFlagBits::eCubeCompatible;
  info.usage = Usage::eTransferSrc | Usage::eTransferDst;
  if (type.uses.contains(program::TexelUse::sampled)) info.usage |= Usage::eSampled;
  if (type.uses.contains(program::TexelUse::storage)) info.usage |= Usage::eStorage;
  image_ = context.device().createImage(info);
  memory_ = allocate_memory(context, image_.getMemoryRequirements(), Memory::device).first;
  image_.bindMemory(*memory_, 0);

  const auto range = [&](std::uint32_t first, std::uint32_t count) {
    return vk::ImageSubresourceRange(vk::ImageAspectFlagBits::eColor, first, count, 0,
                                     info.arrayLayers);
  };
  transfers->make_ready(*image_, range(0, levels));
  if (type.uses.empty()) return;
  vk::ImageViewCreateInfo view({}, *image_, view_type, info.format, {}, range(0, levels));
  view_ = context.device().createImageView(view);
  for (std::uint32_t level = 0; level < levels; ++level)
    level_views_.push_back(
        context.device().createImageView(view.setSubresourceRange(range(level, 1))));
}

void ImageStorage::record_copy(const vk::raii::CommandBuffer& commands,
                               program::ImageCopy::Direction direction) const {
  if (direction == program::ImageCopy::Direction::to_image)
    commands.copyBufferToImage(buffer(), *image_, vk::ImageLayout::eGeneral, regions_);
  else
    commands.copyImageToBuffer(*image_, vk::ImageLayout::eGeneral, buffer(), regions_);
}

vk::raii::Sampler make_sampler(const vk::raii::Device& device, const program::Sampler& sampler) {
  const auto filter = static_cast<vk::Filter>(sampler.filter);
  const auto address = static_cast<vk::SamplerAddressMode>(sampler.address);
  vk::SamplerCreateInfo info({}, filter, filter, static_cast<vk::SamplerMipmapMode>(sampler.mipmap),
                             address, address, address);
  info.borderColor = sampler.integer_border ? vk::BorderColor::eIntTransparentBlack
                                            : vk::BorderColor::eFloatTransparentBlack;
  info.unnormalizedCoordinates = sampler.coordinates == program::Sampler::Coordinates::texels;
  if (info.unnormalizedCoordinates == VK_FALSE) info.maxLod = VK_LOD_CLAMP_NONE;
  const vk::SamplerReductionModeCreateInfo reduction(
      static_cast<vk::SamplerReductionMode>(sampler.reduction));
  if (sampler.reduction != program::Sampler::Reduction::average) info.pNext = &reduction;
  return {device, info};
}

}  // namespace vkbench::vulkan
