#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shader/format_table.hpp"
#include "shader/layout.hpp"
#include "vkbench/commands.hpp"

namespace vkbench::shader {

enum class TexelFormat : std::uint8_t {
#define VKBENCH_NAME(name, ...) name,
  VKBENCH_FORMATS(VKBENCH_NAME)
#undef VKBENCH_NAME
};

struct FormatInfo {
  TexelFormat format;
  std::string_view name;
  std::uint32_t in_spirv;
  Layout layout;  ///< A runtime array of texels, with a field for each channel

  std::uint64_t bytes() const { return layout.element_bytes; }
  Scalar channel_type() const { return layout.fields.front().type; }
};

std::span<const FormatInfo> texel_formats();
inline const FormatInfo& info_of(TexelFormat format) {
  return texel_formats()[static_cast<std::size_t>(format)];
}

/// How a shader addresses an image. Layers and a cube's faces count as its last side.
enum class ImageKind : std::uint8_t { line, plane, volume, lines, planes, cube };

/// How many numbers the size of such an image has.
std::size_t sides_of(ImageKind kind);
/// The same, less any that counts layers or faces.
std::size_t dimensions_of(ImageKind kind);

/// An image's texels, which the host sees level by level and row by row, with no padding.
struct ImageShape {
  TexelFormat format{};
  ImageKind kind = ImageKind::plane;
  Extent size{1, 1, 1};  ///< That of level 0
  std::uint32_t levels = 1;

  /// One mip level, as an image of its own.
  ImageShape level(std::uint32_t number) const;
  /// How many levels it takes to come down to one texel.
  std::uint32_t most_levels() const;
  /// The bytes before a level.
  std::uint64_t start_of(std::uint32_t number) const;
  std::uint64_t bytes() const { return start_of(levels); }
  std::uint64_t texels() const { return bytes() / info_of(format).bytes(); }
  bool operator==(const ImageShape&) const = default;
};

}  // namespace vkbench::shader
