#include "shader/texels.hpp"

#include <bit>
#include <vector>

#include "shader/words.hpp"

namespace vkbench::shader {
namespace {

Layout texel_layout(Scalar first, std::size_t channels) {
  Layout layout{.element_bytes = first.is_packed() ? first.bytes : first.bytes * channels};
  Field field{.type = first, .axes = {{0, layout.element_bytes}}};
  for (const char name : std::string_view("rgba", channels)) {
    field.name = name;
    layout.fields.push_back(field);
    if (first.is_packed())
      field.type.format = traits_of(field.type.format).next_in_word;
    else
      field.offset += first.bytes;
  }
  return layout;
}

Scalar channel(RealFormat format) {
  const RealTraits& traits = traits_of(format);
  if (!traits.is_integer()) return Scalar::of(format);
  using enum Scalar::Kind;
  return {traits.kind == RealTraits::Kind::sint ? signed_integer : unsigned_integer, traits.bytes};
}

}  // namespace

std::span<const FormatInfo> texel_formats() {
  using enum RealFormat;
#define VKBENCH_ROW(name, spirv, vulkan, first, channels) \
  {TexelFormat::name, #name, SpvImageFormat##spirv, texel_layout(channel(first), channels)},
  static const std::vector<FormatInfo> all{VKBENCH_FORMATS(VKBENCH_ROW)};
#undef VKBENCH_ROW
  return all;
}

std::size_t sides_of(ImageKind kind) {
  if (kind == ImageKind::line) return 1;
  return kind == ImageKind::plane || kind == ImageKind::lines ? 2 : 3;
}

std::size_t dimensions_of(ImageKind kind) {
  return sides_of(kind) - (kind > ImageKind::volume ? 1 : 0);
}

ImageShape ImageShape::level(std::uint32_t number) const {
  ImageShape one{format, kind, size};
  for (std::uint64_t& side : std::span(one.size).first(dimensions_of(kind)))
    side = std::max<std::uint64_t>(side >> number, 1);
  return one;
}

std::uint32_t ImageShape::most_levels() const {
  return static_cast<std::uint32_t>(
      std::bit_width(std::ranges::max(std::span(size).first(dimensions_of(kind)))));
}

std::uint64_t ImageShape::start_of(std::uint32_t number) const {
  std::uint64_t texels = 0;
  for (std::uint32_t earlier = 0; earlier < number; ++earlier) {
    const auto [width, height, depth] = level(earlier).size;
    texels += width * height * depth;
  }
  return texels * info_of(format).bytes();
}

}  // namespace vkbench::shader
