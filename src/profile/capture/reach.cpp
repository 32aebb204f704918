#include "profile/capture/reach.hpp"

#include <fmt/core.h>

#include <bit>

#include "manifest/read/manifest.hpp"
#include "vkbench/error.hpp"
#include "vulkan/description.hpp"

namespace vkbench::profile {
namespace {

using shader::Binding;

[[noreturn]] void refuse_binding(const Binding& binding, std::string_view fault) {
  throw Unsupported(
      fmt::format("its {} '{}' {}", name_of(binding.type), resource_name(binding), fault));
}

program::Sampler sampler_of(const SamplerFacts& facts, const Binding& binding,
                            const shader::ImageShape* image) {
  using program::Sampler;
  const VkSamplerCreateInfo& info = facts.info;
  const std::size_t sides = image != nullptr ? dimensions_of(image->kind) : 2;
  const std::array modes{info.addressModeU, info.addressModeV, info.addressModeW};
  const auto require = [&](bool holds, std::string_view what) {
    if (!holds)
      refuse_binding(binding, fmt::format("is sampled with {}, which a manifest cannot say", what));
  };
  require(!facts.converts_colours, "a YCbCr conversion");
  require(info.compareEnable == VK_FALSE, "a comparison");
  require(info.magFilter <= VK_FILTER_LINEAR, "a cubic filter");
  require(std::cmp_equal(std::ranges::count(std::span(modes).first(sides), modes[0]), sides),
          "another address mode on each axis");
  require(modes[0] <= VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER, "a mirrored clamp");
  require(modes[0] != VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER ||
              info.borderColor <= VK_BORDER_COLOR_INT_TRANSPARENT_BLACK,
          "a border that is not zeros");
  return {.filter = static_cast<Sampler::Filter>(info.magFilter),
          .address = static_cast<Sampler::Address>(modes[0]),
          .reduction = static_cast<Sampler::Reduction>(facts.reduction),
          .coordinates = static_cast<Sampler::Coordinates>(info.unnormalizedCoordinates),
          .mipmap = image == nullptr || image->levels > 1
                        ? static_cast<Sampler::Filter>(info.mipmapMode)
                        : Sampler::Filter::nearest};
}

/// A format that a shader reads alike, and that has the same bytes but for the order of BGRA.
VkFormat equivalent_format(VkFormat format) {
  switch (format) {
    case VK_FORMAT_B8G8R8A8_UNORM: return VK_FORMAT_R8G8B8A8_UNORM;
    case VK_FORMAT_B8G8R8A8_SRGB: return VK_FORMAT_R8G8B8A8_SRGB;
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32: return VK_FORMAT_R8G8B8A8_UNORM;
    case VK_FORMAT_D16_UNORM: return VK_FORMAT_R16_UNORM;
    case VK_FORMAT_D32_SFLOAT: return VK_FORMAT_R32_SFLOAT;
    default: return format;
  }
}

shader::TexelFormat format_for(const Binding& binding, VkFormat given, VkFormat equivalent) {
  const std::optional<shader::TexelFormat> format = vulkan::texel_format_of(equivalent);
  if (!format)
    refuse_binding(binding, fmt::format("has the format {}, which vkbench cannot fill",
                                        vulkan::format_name(given)));
  return *format;
}

bool is_swizzled(const VkComponentMapping& mapping) {
  int own = VK_COMPONENT_SWIZZLE_R;
  return std::ranges::any_of(std::array{mapping.r, mapping.g, mapping.b, mapping.a},
                             [&](int each) { return each != own++ && each != 0; });
}

shader::ImageShape shape_of(const ViewFacts& view, const Binding& binding) {
  using enum shader::ImageKind;
  const shader::ImageKind kind = binding.texels->kind;
  if (vulkan::is_compressed(view.of.format)) refuse_binding(binding, "is compressed");
  if ((view.of.type == VK_IMAGE_TYPE_3D) != (kind == volume))
    refuse_binding(binding, "is a slice of a 3-D image");
  if (is_swizzled(view.components)) refuse_binding(binding, "has its channels swizzled");
  const VkImageAspectFlags aspect = view.range.aspectMask;
  const std::uint32_t plane_index = aspect == VK_IMAGE_ASPECT_PLANE_2_BIT   ? 2
                                    : aspect == VK_IMAGE_ASPECT_PLANE_1_BIT ? 1
                                                                            : 0;
  const auto [width, height, depth] =
      vulkan::plane_extent(view.of.format, plane_index, view.of.extent);
  const std::uint32_t layers = view.range.layerCount;
  const shader::ImageShape whole{
      format_for(binding, view.format, equivalent_format(view.format)),
      kind,
      {width, kind == lines ? layers : height, kind == planes || kind == cube ? layers : depth}};
  shader::ImageShape shape = whole.level(view.range.baseMipLevel);
  shape.levels = binding.type == shader::DescriptorType::storage_image ? 1 : view.range.levelCount;
  return shape;
}

bool share_texels(const ImageUse& one, const ImageUse& other) {
  const VkImageSubresourceRange &first = one.view.range, &second = other.view.range;
  const auto overlap = [](std::uint32_t start, std::uint32_t count, std::uint32_t other_start,
                          std::uint32_t other_count) {
    return start < other_start + other_count && other_start < start + count;
  };
  return one.view.of.image == other.view.of.image && first.aspectMask == second.aspectMask &&
         overlap(first.baseMipLevel, one.shape.levels, second.baseMipLevel, other.shape.levels) &&
         overlap(first.baseArrayLayer, first.layerCount, second.baseArrayLayer, second.layerCount);
}

bool may_be_one_image(const ImageUse& one, const ImageUse& other) {
  return share_texels(one, other) && one.shape == other.shape && one.is_bgra == other.is_bgra &&
         one.view.range.baseMipLevel == other.view.range.baseMipLevel &&
         one.view.range.baseArrayLayer == other.view.range.baseArrayLayer &&
         (!one.sampler || !other.sampler || one.sampler == other.sampler);
}

class ReachFinder {
 public:
  explicit ReachFinder(const DispatchState& state) : state_(&state) {}

  void add(const Binding& binding) {
    std::map<std::uint32_t, const DescriptorFacts*> given;
    for (const DescriptorFacts& each : state_->descriptors)
      if (each.set == binding.set && each.binding == binding.number) given[each.element] = &each;
    if (given.empty())
      refuse_binding(binding,
                     "has no descriptor that vkbench can follow, as with a descriptor buffer, an "
                     "inline block or a swapchain's image");
    const std::uint32_t length =
        binding.array_length == 0U ? given.rbegin()->first + 1 : binding.array_length.value_or(1);
    ReachedBinding reached{&binding};
    for (std::uint32_t element = 0; element < length; ++element) {
      // The kernel cannot have used an element that was never written, so any will do there.
      const DescriptorFacts& each =
          *(given.contains(element) ? given.at(element) : given.begin()->second);
      if (!state_->is_revocable && (each.flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) != 0)
        refuse_binding(binding,
                       "may change after it is bound. That is followed only if vkbench's Vulkan "
                       "headers are as new as the driver");
      reached.elements.push_back(binding.is_sampler() ? add_sampler(binding, each)
                                 : binding.is_image() ? add_image(binding, each)
                                                      : add_buffer(binding, each));
    }
    reach_.bindings.push_back(std::move(reached));
  }

  Reach reach() && { return std::move(reach_); }

 private:
  static bool is_written(const Binding& binding) {
    return binding.writable && binding.access.writes;
  }

  std::size_t add_sampler(const Binding& binding, const DescriptorFacts& facts) {
    reach_.samplers.push_back(sampler_of(facts.sampler, binding, nullptr));
    return reach_.samplers.size() - 1;
  }

  std::size_t add_buffer(const Binding& binding, const DescriptorFacts& facts) {
    if (facts.range.size == 0) refuse_binding(binding, "is given no buffer");
    BufferUse use{facts.range, binding.layout, binding.access.reads, is_written(binding), &binding};
    if (binding.texels) {
      use.format = format_for(binding, facts.texel_format, facts.texel_format);
      use.layout = shader::info_of(*use.format).layout;
      use.range.size -= use.range.size % use.layout.element_bytes;
    }
    reach_.buffers.push_back(std::move(use));
    return reach_.buffers.size() - 1;
  }

  std::size_t add_image(const Binding& binding, const DescriptorFacts& facts) {
    if (!facts.view.of.can_be_copied)
      refuse_binding(binding,
                     "cannot be copied unless the program creates it with "
                     "VK_IMAGE_USAGE_TRANSFER_SRC_BIT");
    // Copying changes the layout, which would spoil an unused image that is in another one.
    if (binding.array_length && facts.layout != VK_IMAGE_LAYOUT_GENERAL &&
        (facts.flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT) != 0)
      refuse_binding(binding, "is a partly bound array, whose images may be in any layout");
    ImageUse use{.view = facts.view,
                 .layout = facts.layout,
                 .shape = shape_of(facts.view, binding),
                 .is_bgra = facts.view.format == VK_FORMAT_B8G8R8A8_UNORM ||
                            facts.view.format == VK_FORMAT_B8G8R8A8_SRGB,
                 .reads = binding.access.reads,
                 .writes = is_written(binding),
                 .declared = binding.texels->format,
                 .name = resource_name(binding)};
    if (binding.type == shader::DescriptorType::image_with_sampler)
      use.sampler = sampler_of(facts.sampler, binding, &use.shape);
    for (ImageUse& known : reach_.images) {
      if (may_be_one_image(known, use)) {
        known.reads |= use.reads;
        known.writes |= use.writes;
        if (use.declared) known.declared = use.declared;
        if (use.sampler) known.sampler = use.sampler;
        return &known - reach_.images.data();
      }
      if (share_texels(known, use) && (known.writes || use.writes))
        refuse_binding(binding, "shares texels with another view, and one of the two is written");
    }
    reach_.images.push_back(std::move(use));
    return reach_.images.size() - 1;
  }

  const DispatchState* state_;
  Reach reach_;
};

}  // namespace

Reach find_reach(const shader::Kernel& kernel, const DispatchState& state) {
  if (state.has_base)
    throw Unsupported("it is dispatched from a base workgroup, which a manifest cannot say");
  if (state.grid == indirect_grid && state.indirect.size == 0)
    throw Unsupported("the buffer that holds its grid cannot be copied");
  ReachFinder finder(state);
  for (const Binding& binding : kernel.interface.bindings)
    if (binding.used) finder.add(binding);
  return std::move(finder).reach();
}

std::string resource_name(const Binding& binding) {
  constexpr std::size_t longest = 60;
  const std::string& name = binding.names.best();
  if (binding.names.all.size() > 1 && manifest::toml_key(name) == name && name.size() <= longest)
    return name;
  return binding.set == 0 ? fmt::format("binding{}", binding.number) : binding.names.all.back();
}

std::vector<BufferRange> merged(std::vector<BufferRange> ranges) {
  std::ranges::sort(ranges, {}, [](const BufferRange& each) {
    return std::pair(std::bit_cast<std::uint64_t>(each.buffer), each.offset);
  });
  std::vector<BufferRange> least;
  for (const BufferRange& each : ranges) {
    BufferRange* last = least.empty() ? nullptr : &least.back();
    if (last != nullptr && last->buffer == each.buffer && each.offset < last->offset + last->size)
      last->size = std::max(last->size, each.offset + each.size - last->offset);
    else
      least.push_back(each);
  }
  return least;
}

bool contains(const BufferRange& outer, const BufferRange& inner) {
  return outer.buffer == inner.buffer && outer.offset <= inner.offset &&
         inner.offset + inner.size <= outer.offset + outer.size;
}

}  // namespace vkbench::profile
