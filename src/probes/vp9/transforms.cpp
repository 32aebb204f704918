// The layout that vp9_transform.comp describes.
#include <algorithm>
#include <bit>

#include "probes/vp9/layout.hpp"
#include "shaders.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {

using vp9::Transform;

std::span<const Kind> kinds_of(const Transform& /*tag*/) {
  static constexpr std::array kinds{
      Kind{"4x4", &shaders::vp9_transform_4}, Kind{"8x8", &shaders::vp9_transform_8},
      Kind{"16x16", &shaders::vp9_transform_16}, Kind{"32x32", &shaders::vp9_transform_32},
      Kind{"lossless", &shaders::vp9_lossless}};
  return kinds;
}

std::size_t kind_of(const Transform& transform) {
  return transform.lossless ? 4 : std::countr_zero(transform.side) - 2;
}

void place_batch(Layout<Transform>& layout, std::size_t first) {
  const auto batch = std::span(layout.items).subspan(first);
  const auto type_of = [](const vp9::Placed<Transform>& placed) { return placed.item.type; };
  std::ranges::stable_sort(batch, {}, type_of);
  for (vp9::Placed<Transform>& placed : batch) {
    placed.input_at = layout.input_bytes;
    placed.input_pitch = static_cast<std::uint16_t>(placed.item.input().row_bytes);
    placed.pixels_at = layout.pixel_bytes;
    placed.pixels_pitch = placed.item.side;
    layout.input_bytes += placed.item.input().bytes();
    layout.pixel_bytes += placed.item.pixels().bytes();
  }

  constexpr std::uint64_t workgroup_size = 128;
  const std::uint64_t side = batch.front().item.side;
  auto& [groups, push] = layout.launches.back();
  groups = ceil_div(batch.size() * (side == 4 ? 1 : side), workgroup_size);
  for (std::uint8_t type = 0; type <= 4; ++type)
    push.push_back(static_cast<std::uint32_t>(
        first +
        (std::ranges::lower_bound(batch, Transform::Type{type}, {}, type_of) - batch.begin())));
}

}  // namespace vkbench::probes
