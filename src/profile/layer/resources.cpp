// Follows buffers, images and samplers, and lets the layer copy from them.
#include "profile/layer/device.hpp"

namespace vkbench::profile::layer {
namespace {

/// Where a chain has a wider set of flags, that stands in place of the create-info's own.
bool allows_copies(const VkBufferCreateInfo& info) {
  struct WideUsage {  // Older headers lack VkBufferUsageFlags2CreateInfo
    VkBaseInStructure link;
    VkFlags64 usage;
  };
  const auto* wide = find_in_chain<WideUsage>(info.pNext, static_cast<VkStructureType>(1000470006));
  return (info.flags & VK_BUFFER_CREATE_PROTECTED_BIT) == 0 &&
         ((wide != nullptr ? wide->usage : info.usage) & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0;
}

VkResult create_buffer(VkDevice handle, const VkBufferCreateInfo* given,
                       const VkAllocationCallbacks* allocator, VkBuffer* made) {
  constexpr VkBufferUsageFlags reachable =
      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  Device& device = device_of(handle);
  VkBufferCreateInfo info = *given;
  if ((info.usage & reachable) != 0) info.usage |= VK_BUFFER_USAGE_TRANSFER_SRC_BIT;
  const VkResult result = device.vk.vkCreateBuffer(handle, &info, allocator, made);
  if (result == VK_SUCCESS && allows_copies(info))
    device.buffers.add(*made, std::make_shared<Buffer>(Buffer{*made, info.size}));
  return result;
}

void destroy_buffer(VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  device.addressed.remove(buffer);
  if (const auto known = device.buffers.remove(buffer))
    device.submissions.finish_copying(known.get());
  device.vk.vkDestroyBuffer(handle, buffer, allocator);
}

VkDeviceAddress get_buffer_address(VkDevice handle, const VkBufferDeviceAddressInfo* info) {
  Device& device = device_of(handle);
  const VkDeviceAddress address = device.vk.vkGetBufferDeviceAddress(handle, info);
  if (const auto buffer = device.buffers.find(info->buffer))
    device.addressed.add(info->buffer, std::make_shared<AddressedBuffer>(
                                           AddressedBuffer{info->buffer, address, buffer->size}));
  return address;
}

VkResult create_buffer_view(VkDevice handle, const VkBufferViewCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkBufferView* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateBufferView(handle, info, allocator, made);
  if (const auto buffer = device.buffers.find(info->buffer); buffer && result == VK_SUCCESS)
    device.buffer_views.add(
        *made, std::make_shared<BufferView>(BufferView{
                   buffer,
                   {info->buffer, info->offset, std::min(info->range, buffer->size - info->offset)},
                   info->format}));
  return result;
}

/// False where something else must have the very same usage: another process's view of the memory,
/// or an imageless framebuffer.
bool may_add_copying(const Driver& driver, const VkImageCreateInfo& info) {
  constexpr VkImageUsageFlags attachment =
      VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
  const auto has_link = [&](VkStructureType type) {
    return find_in_chain<VkBaseInStructure>(info.pNext, type) != nullptr;
  };
  VkImageFormatProperties limits{};
  return (info.usage & (VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT)) != 0 &&
         (!driver.has_imageless_framebuffers || (info.usage & attachment) == 0) &&
         info.tiling != VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT &&
         !has_link(VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO) &&
         !has_link(VK_STRUCTURE_TYPE_IMAGE_SWAPCHAIN_CREATE_INFO_KHR) &&
         driver.instance->vk.vkGetPhysicalDeviceImageFormatProperties(
             driver.physical, info.format, info.imageType, info.tiling,
             info.usage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT, info.flags, &limits) == VK_SUCCESS;
}

VkResult create_image(VkDevice handle, const VkImageCreateInfo* given,
                      const VkAllocationCallbacks* allocator, VkImage* made) {
  Device& device = device_of(handle);
  VkImageCreateInfo info = *given;
  if (may_add_copying(device.driver, info)) info.usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  const VkResult result = device.vk.vkCreateImage(handle, &info, allocator, made);
  if (result == VK_SUCCESS)
    device.images.add(*made, std::make_shared<ImageFacts>(ImageFacts{
                                 *made, info.format, info.imageType, info.extent, info.mipLevels,
                                 info.arrayLayers, (info.flags & VK_IMAGE_CREATE_DISJOINT_BIT) != 0,
                                 (info.usage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0 &&
                                     (info.flags & VK_IMAGE_CREATE_PROTECTED_BIT) == 0}));
  return result;
}

void destroy_image(VkDevice handle, VkImage image, const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  if (const auto known = device.images.remove(image))
    device.submissions.finish_copying(known.get());
  device.vk.vkDestroyImage(handle, image, allocator);
}

VkResult create_image_view(VkDevice handle, const VkImageViewCreateInfo* info,
                           const VkAllocationCallbacks* allocator, VkImageView* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateImageView(handle, info, allocator, made);
  const auto image = device.images.find(info->image);
  if (result != VK_SUCCESS || !image) return result;
  VkImageSubresourceRange range = info->subresourceRange;
  range.levelCount = std::min(range.levelCount, image->levels - range.baseMipLevel);
  range.layerCount = std::min(range.layerCount, image->layers - range.baseArrayLayer);
  device.image_views.add(*made, std::make_shared<ImageView>(ImageView{
                                    image, {*image, info->format, info->components, range}}));
  return result;
}

VkResult create_sampler(VkDevice handle, const VkSamplerCreateInfo* info,
                        const VkAllocationCallbacks* allocator, VkSampler* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateSampler(handle, info, allocator, made);
  SamplerFacts facts{*info};
  if (const auto* reduction = find_in_chain<VkSamplerReductionModeCreateInfo>(
          info->pNext, VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO))
    facts.reduction = reduction->reductionMode;
  facts.converts_colours =
      find_in_chain<VkBaseInStructure>(info->pNext,
                                       VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO) != nullptr;
  if (result == VK_SUCCESS) device.samplers.add(*made, std::make_shared<SamplerFacts>(facts));
  return result;
}

}  // namespace

Hooks resource_hooks() {
  return {VKBENCH_HOOK(vkCreateBuffer, create_buffer),
          VKBENCH_HOOK(vkDestroyBuffer, destroy_buffer),
          VKBENCH_HOOK(vkGetBufferDeviceAddress, get_buffer_address),
          VKBENCH_HOOK(vkGetBufferDeviceAddressKHR, get_buffer_address),
          VKBENCH_HOOK(vkGetBufferDeviceAddressEXT, get_buffer_address),
          VKBENCH_HOOK(vkCreateBufferView, create_buffer_view),
          VKBENCH_HOOK(vkCreateImage, create_image),
          VKBENCH_HOOK(vkDestroyImage, destroy_image),
          VKBENCH_HOOK(vkCreateImageView, create_image_view),
          VKBENCH_HOOK(vkCreateSampler, create_sampler),
          VKBENCH_FORGETTING_HOOK(vkDestroyBufferView, buffer_views),
          VKBENCH_FORGETTING_HOOK(vkDestroyImageView, image_views),
          VKBENCH_FORGETTING_HOOK(vkDestroySampler, samplers)};
}

}  // namespace vkbench::profile::layer
