#include "shader/texels.hpp"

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

Scalar channel(RealFormat format) { return Scalar::of(format); }
Scalar channel(Scalar integer) { return integer; }

}  // namespace

std::span<const FormatInfo> texel_formats() {
  using enum RealFormat;
  constexpr auto with_sign = Scalar::Kind::signed_integer;
  constexpr auto without = Scalar::Kind::unsigned_integer;
  constexpr Scalar u8{without, 1}, u16{without, 2}, u32{without, 4};
  constexpr Scalar i8{with_sign, 1}, i16{with_sign, 2}, i32{with_sign, 4};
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

}  // namespace vkbench::shader
