// The layout that vp9_shelf.glsl describes.
#include <algorithm>

#include "probes/vp9/decoder/reference/reference.hpp"
#include "probes/vp9/layout.hpp"
#include "shaders.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {

using vp9::Prediction;

namespace {

constexpr std::uint32_t shelf_width = 256;
constexpr std::uint32_t column_width = 4;
constexpr std::uint32_t fractions = 16;
constexpr std::uint32_t shelf_words = 4 + shelf_width / column_width;

/// Every filter's taps, a byte each. Only fraction 0 has a tap that does not fit, and it is unused.
std::vector<std::uint32_t> all_taps() {
  std::vector<std::uint8_t> bytes;
  for (std::uint8_t filter = 0; filter < 4; ++filter)
    for (std::uint32_t fraction = 0; fraction < fractions; ++fraction)
      for (const std::int32_t tap : vp9::taps_of(Prediction::Filter{filter}, fraction))
        bytes.push_back(static_cast<std::uint8_t>(tap));
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return words;
}

std::uint32_t column_word(const Prediction& block, std::uint32_t first_window_word) {
  const std::uint32_t taps = static_cast<std::uint32_t>(block.filter) * fractions;
  return first_window_word | (taps + block.x) << 8 | (taps + block.y) << 14 |
         (block.averages ? 1U : 0U) << 20 | 1U << 21;
}

/// `blocks` have one height, and come widest first, so each is aligned as libvpx needs.
void place_shelf(Layout<Prediction>& layout, std::span<vp9::Placed<Prediction>> blocks) {
  std::vector<std::uint32_t> columns;
  std::uint32_t pitch = 0;
  for (vp9::Placed<Prediction>& placed : blocks) {
    placed.input_at = layout.input_bytes + pitch;
    placed.pixels_at =
        layout.pixel_bytes + static_cast<std::uint32_t>(columns.size()) * column_width;
    for (std::uint32_t x = 0; x < placed.item.width; x += column_width)
      columns.push_back(column_word(placed.item, (pitch + x) / column_width));
    pitch += static_cast<std::uint32_t>(round_up(placed.item.input().row_bytes, column_width));
  }
  for (vp9::Placed<Prediction>& placed : blocks) {
    placed.input_pitch = static_cast<std::uint16_t>(pitch);
    placed.pixels_pitch = shelf_width;
  }
  columns.resize(shelf_width / column_width);

  const Prediction& any = blocks.front().item;
  const std::array<std::uint32_t, 4> shelf{layout.input_bytes / column_width, pitch / column_width,
                                           layout.pixel_bytes / column_width, any.height};
  std::ranges::copy(shelf, std::back_inserter(layout.tables.front()));
  std::ranges::copy(columns, std::back_inserter(layout.tables.front()));
  layout.input_bytes += static_cast<std::uint32_t>(round_up(pitch * any.input().rows, 32));
  layout.pixel_bytes += shelf_width * any.height;
}

}  // namespace

std::span<const Kind> kinds_of(const Prediction& /*tag*/) {
  static constexpr std::array kinds{
      Kind{"copy", &shaders::vp9_predict_copy, &shaders::vp9_dot_copy},
      Kind{"across", &shaders::vp9_predict_across, &shaders::vp9_dot_across},
      Kind{"down", &shaders::vp9_predict_down, &shaders::vp9_dot_down},
      Kind{"both", &shaders::vp9_predict_both, &shaders::vp9_dot_both}};
  return kinds;
}

std::size_t kind_of(const Prediction& prediction) {
  return (prediction.x != 0 ? 1 : 0) + (prediction.y != 0 ? 2 : 0);
}

void place_batch(Layout<Prediction>& layout, std::size_t first) {
  if (layout.tables.empty()) layout.tables = {{}, all_taps()};
  const auto shelves = [&] {
    return static_cast<std::uint32_t>(layout.tables.front().size() / shelf_words);
  };
  const std::uint32_t first_shelf = shelves();
  auto left = std::span(layout.items).subspan(first);
  // The tallest take longest, so they start first.
  std::ranges::stable_sort(left, std::greater(), [](const vp9::Placed<Prediction>& placed) {
    return std::tuple(placed.item.height, placed.item.width, placed.item.averages);
  });
  while (!left.empty()) {
    std::uint32_t width = 0;
    const auto end = std::ranges::find_if(left, [&](const vp9::Placed<Prediction>& placed) {
      width += placed.item.width;
      return width > shelf_width || placed.item.height != left.front().item.height;
    });
    place_shelf(layout, {left.begin(), end});
    left = {end, left.end()};
  }
  layout.launches.back() = {shelves() - first_shelf, {first_shelf}};
}

}  // namespace vkbench::probes
