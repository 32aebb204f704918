#pragma once

#include <algorithm>

#include "probes/vp9/decoder/reference/reference.hpp"

namespace vkbench::vp9 {

/// An item in the decoder's own memory.
template <class Item>
struct Call {
  Item item;
  Input input;
  Pixels pixels;
};

/// Adds the `calls` that `decode` carries out to `frame`. Each is kept only if the reference gives
/// what the decoder did, so that two implementations agree on each answer.
template <class Item, std::size_t count>
void record(FrameWork<Item>& frame, const std::array<Call<Item>, count>& calls, auto decode) {
  constexpr std::size_t most_pixels = 64 * 64;
  std::array<std::array<std::uint8_t, most_pixels>, count> before;
  for (std::size_t index = 0; index < count; ++index) {
    const auto& [item, input, pixels] = calls[index];
    copy_area(item.pixels(), {pixels.first, pixels.pitch},
              {before[index].data(), item.pixels().row_bytes});
  }
  decode();

  const auto append = [&](Area area, Input from) {
    frame.bytes.resize(frame.bytes.size() + area.bytes());
    copy_area(area, from, {frame.bytes.data() + frame.bytes.size() - area.bytes(), area.row_bytes});
  };
  for (std::size_t index = 0; index < count; ++index) {
    const auto& [item, input, theirs] = calls[index];
    const Area area = item.pixels();
    const Pixels ours{before[index].data(), area.row_bytes};
    const auto at = static_cast<std::uint32_t>(frame.bytes.size());
    append(item.input(), input);
    if (item.reads_pixels()) append(area, {ours.first, ours.pitch});

    apply(item, input, ours);
    bool agreed = true;
    for (std::uint32_t row = 0; row < area.rows; ++row)
      agreed = agreed && std::equal(ours[row], ours[row] + area.row_bytes, theirs[row]);
    if constexpr (Item::stage == Stage::transforms)
      agreed = agreed && stays_within_16_bits(item, input);
    if (agreed) {
      frame.entries.push_back({item, at});
    } else {
      frame.bytes.resize(at);
      ++frame.disputed;
    }
  }
}

}  // namespace vkbench::vp9
