#include "profile/capture/staging.hpp"

#include <fmt/core.h>

#include "os/files.hpp"
#include "profile/capture/addresses.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

/// The copy of one of a view's levels, with no place in the file yet.
ImageCopy copy_of(const ImageUse& image, std::uint32_t level) {
  const VkImageSubresourceRange& range = image.view.range;
  const Extent size = image.shape.level(level).size;
  const auto side = [&](std::size_t axis) {
    return axis < dimensions_of(image.shape.kind) ? static_cast<std::uint32_t>(size[axis]) : 1;
  };
  // Planes that share their memory change their layout together.
  const bool is_joint_plane =
      range.aspectMask >= VK_IMAGE_ASPECT_PLANE_0_BIT && !image.view.of.is_disjoint;
  return {image.view.of.image,
          image.layout,
          is_joint_plane ? VkImageAspectFlags{VK_IMAGE_ASPECT_COLOR_BIT} : range.aspectMask,
          {0,
           0,
           0,
           {range.aspectMask, range.baseMipLevel + level, range.baseArrayLayer, range.layerCount},
           {},
           {side(0), side(1), side(2)}}};
}

bool is_same_part(const ImageCopy& one, const ImageCopy& other) {
  const auto part = [](const ImageCopy& copy) {
    const VkImageSubresourceLayers& layers = copy.region.imageSubresource;
    return std::tie(copy.image, layers.aspectMask, layers.mipLevel, layers.baseArrayLayer,
                    layers.layerCount);
  };
  return part(one) == part(other);
}

CopyPlan plan_for(std::span<const BufferUse> buffers, std::span<const ImageUse> images) {
  CopyPlan plan;
  const auto place = [&](std::uint64_t size) {
    return std::exchange(plan.bytes, round_up(plan.bytes + size, view_alignment));
  };
  for (Copies* copies : {&plan.before, &plan.after}) {
    const bool takes_all = copies == &plan.before;
    std::vector<BufferRange> ranges;
    for (const BufferUse& use : buffers)
      if (takes_all || use.writes) ranges.push_back(takes_all ? aligned(use.range) : use.range);
    for (const BufferRange& range : merged(ranges))
      copies->buffers.push_back({range.buffer, {range.offset, place(range.size), range.size}});
    for (const ImageUse& image : images)
      for (std::uint32_t level = 0; level < image.shape.levels && (takes_all || image.writes);
           ++level)
        copies->images.emplace_back(copy_of(image, level)).region.bufferOffset =
            place(image.shape.level(level).bytes());
  }
  return plan;
}

}  // namespace

CopyPlan plan_copies(const shader::Kernel& kernel, const DispatchState& state, const Reach& reach,
                     std::uint64_t most_bytes) {
  std::vector<BufferUse> buffers = reach.buffers;
  if (state.indirect.size > 0) buffers.push_back({state.indirect});
  for (const AddressMember& member :
       find_addresses(kernel, state, kernel.interface.push, push_bytes(kernel, state)))
    std::ranges::copy(member.targets, std::back_inserter(buffers));
  CopyPlan plan = plan_for(buffers, reach.images);
  if (plan.bytes == 0) throw Unsupported("it reaches no buffer or image");
  if (plan.bytes > most_bytes)
    throw Unsupported(fmt::format("its data takes {}, and the limit is {}; raise --capture-size",
                                  format_size(plan.bytes), size_label(most_bytes)));
  if (!state.is_revocable || !may_load_addresses(kernel)) return plan;

  // Addresses that are in memory are not known yet, so any buffer that has one may be needed.
  const bool may_write = kernel.interface.pointee_of({}).writable;
  for (const AddressedBuffer& each : state.addressed)
    buffers.push_back({.range = {each.buffer, 0, each.size}, .writes = may_write});
  CopyPlan with_all = plan_for(buffers, reach.images);
  return with_all.bytes <= most_bytes ? with_all : plan;
}

std::uint64_t StagedData::read(const Copies& copies, const BufferRange& range, Bytes& bytes) const {
  std::uint64_t found = 0;
  for (const auto& [buffer, region] : copies.buffers) {
    const std::uint64_t start = std::max(range.offset, region.srcOffset);
    const std::uint64_t end = std::min(range.offset + range.size, region.srcOffset + region.size);
    if (buffer != range.buffer || start >= end) continue;
    os::read_into(plan_->file, region.dstOffset + start - region.srcOffset,
                  std::span(bytes).subspan(start - range.offset, end - start));
    found += end - start;
  }
  return found;
}

Bytes StagedData::before(const BufferRange& range) const {
  Bytes bytes(range.size);
  if (read(plan_->before, range, bytes) < range.size)
    throw Unsupported(
        "it follows addresses that are in memory, so every buffer with an address must be copied. "
        "That takes a --capture-size that holds them all, and Vulkan headers in vkbench that are "
        "as new as the driver");
  return bytes;
}

Bytes StagedData::after(const BufferRange& range) const {
  Bytes bytes = before(range);
  read(plan_->after, range, bytes);
  return bytes;
}

Bytes StagedData::texels(const Copies& copies, const ImageUse& image) const {
  Bytes bytes(image.shape.bytes());
  for (std::uint32_t level = 0; level < image.shape.levels; ++level) {
    const auto copy =
        std::ranges::find_if(copies.images, std::bind_front(is_same_part, copy_of(image, level)));
    os::read_into(
        plan_->file, copy->region.bufferOffset,
        std::span(bytes).subspan(image.shape.start_of(level), image.shape.level(level).bytes()));
  }
  for (std::size_t at = 0; image.is_bgra && at < bytes.size(); at += 4)
    std::swap(bytes[at], bytes[at + 2]);
  return bytes;
}

}  // namespace vkbench::profile
