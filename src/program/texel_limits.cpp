#include "program/texel_limits.hpp"

#include <fmt/format.h>

#include "program/abilities.hpp"
#include "vkbench/error.hpp"

namespace vkbench::program {
namespace {

void require_uses(const Resource& resource, std::string_view holder, shader::TexelFormat format,
                  const TexelUses& wanted,
                  const std::map<shader::TexelFormat, TexelUses>& offered) {
  constexpr std::array phrases{"be sampled",
                               "be filtered linearly",
                               "be sampled with a min or max reduction",
                               "be loaded from or stored to",
                               "be read by a shader that declares no format",
                               "be written by a shader that declares no format"};
  for (const TexelUse use : wanted)
    if (!offered.contains(format) || !offered.at(format).contains(use))
      throw Unsupported(fmt::format("{} is {} of {}, which on this device cannot {}",
                                    resource.description, holder, shader::info_of(format).name,
                                    phrases.at(static_cast<std::size_t>(use))));
}

void require_sides(const Resource& resource, std::span<const std::uint64_t> sides,
                   std::span<const std::uint64_t> largest) {
  if (!std::ranges::equal(sides, largest, std::less_equal<>()))
    throw Unsupported(fmt::format("{} has {} texels, and this device allows {}; use a smaller size",
                                  resource.description, fmt::join(sides, "x"),
                                  fmt::join(largest, "x")));
}

}  // namespace

void require_texels(const Resource& resource, const DeviceInfo& device) {
  const Abilities& abilities = abilities_of(device);
  if (const ImageType* image = resource.image()) {
    const shader::ImageShape& shape = image->shape;
    require_uses(resource, "an image", shape.format, image->uses, abilities.image_uses);
    const std::size_t sides = sides_of(shape.kind);
    require_sides(resource, std::span(shape.size).first(sides),
                  std::span(abilities.largest_image.at(shape.kind)).first(sides));
  } else if (const auto& buffer = std::get<BufferType>(resource.type); !buffer.uses.empty()) {
    require_uses(resource, "a texel buffer", *buffer.format, buffer.uses,
                 abilities.texel_buffer_uses);
    require_sides(resource, std::array{buffer.bytes / shader::info_of(*buffer.format).bytes()},
                  std::array{abilities.texel_buffer_texels});
  }
}

}  // namespace vkbench::program
