// The layout that vp9_loop_filter.comp describes.
#include <bit>

#include "probes/vp9/layout.hpp"
#include "shaders.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {

using vp9::Edge;

std::span<const Kind> kinds_of(const Edge& /*tag*/) {
  static constexpr std::array kinds{
      Kind{"horizontal-4", &shaders::vp9_edge_h4},   Kind{"horizontal-8", &shaders::vp9_edge_h8},
      Kind{"horizontal-16", &shaders::vp9_edge_h16}, Kind{"vertical-4", &shaders::vp9_edge_v4},
      Kind{"vertical-8", &shaders::vp9_edge_v8},     Kind{"vertical-16", &shaders::vp9_edge_v16}};
  return kinds;
}

std::size_t kind_of(const Edge& edge) {
  return (edge.direction == Edge::Direction::vertical ? 3 : 0) + std::countr_zero(edge.width) - 2;
}

void place_batch(Layout<Edge>& layout, std::size_t first) {
  layout.tables.resize(1);
  const auto end = static_cast<std::uint32_t>(layout.items.size());
  for (auto index = static_cast<std::uint32_t>(first); index < end; ++index) {
    vp9::Placed<Edge>& placed = layout.items[index];
    const Edge& edge = placed.item;
    const vp9::Area area = edge.pixels();
    const std::uint32_t in_tile = edge.direction == Edge::Direction::horizontal ? 16 : 1;
    const std::uint32_t bytes_in_tile = in_tile * area.bytes();
    placed.pixels_at = index / in_tile * bytes_in_tile + index % in_tile * area.row_bytes;
    placed.pixels_pitch = static_cast<std::uint16_t>(in_tile * area.row_bytes);
    layout.pixel_bytes = (index / in_tile + 1) * bytes_in_tile;
    layout.tables.front().push_back(edge.edge_limit | edge.inner_limit << 8 |
                                    edge.variance_limit << 16);
  }
  constexpr std::uint64_t edges_in_group = 64;
  layout.launches.back() = {ceil_div(end - first, edges_in_group),
                            {static_cast<std::uint32_t>(first), end}};
}

}  // namespace vkbench::probes
