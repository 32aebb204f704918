#include "random_work.hpp"

#include <algorithm>

namespace vkbench::vp9 {
namespace {

template <class Item>
void begin_entry(FrameWork<Item>& frame, const Item& item) {
  frame.entries.push_back({item, static_cast<std::uint32_t>(frame.bytes.size())});
}

}  // namespace

/// Any bytes, or only black and white, which make filters overshoot most, or greys, which never do.
void RandomWork::add_noise(std::vector<std::uint8_t>& bytes, std::uint32_t count) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const int kind = below(3);
  const std::size_t start = bytes.size();
  bytes.resize(start + count + 8);
  for (std::size_t at = start; at < start + count; at += 8) {
    const std::uint64_t any = dice_();
    const std::uint64_t eight = kind == 0   ? any
                                : kind == 1 ? (any & ones) * 255
                                            : (any & 63 * ones) + 96 * ones;
    std::memcpy(&bytes[at], &eight, sizeof eight);
  }
  bytes.resize(start + count);
}

void RandomWork::add_transform(FrameWork<Transform>& frame, std::uint8_t side, bool lossless) {
  const int cells = side * side;
  const auto type = static_cast<Transform::Type>(lossless || side == 32 ? 0 : below(4));
  begin_entry(frame, {side, lossless, type, static_cast<std::uint16_t>(cells)});
  // No output is greater than the sum of the inputs' sizes.
  const int count = below(16) == 0 ? cells : 1 + below(8);
  const int most = std::max((16000 >> below(8)) / count, 2);
  const std::size_t start = frame.bytes.size();
  frame.bytes.resize(start + 2 * cells);
  for (int left = count; left > 0; --left) {
    const auto value = static_cast<std::int16_t>(below(2 * most + 1) - most);
    std::memcpy(&frame.bytes[start + 2 * below(cells)], &value, sizeof value);
  }
  add_noise(frame.bytes, cells);
}

void RandomWork::add_edge(FrameWork<Edge>& frame, std::uint8_t width, Edge::Direction direction) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(std::clamp(value, 0, 255)); };
  const int level = std::min(1 + below(80), 63);
  const int inner = below(2) == 0 ? level : 1 + below(9);
  const Edge edge{width, direction, byte(2 * (level + 2) + inner), byte(inner), byte(level >> 4)};
  begin_entry(frame, edge);
  const std::size_t start = frame.bytes.size();
  frame.bytes.resize(start + edge.pixels().bytes());
  const Pixels pixels{&frame.bytes[start], edge.pixels().row_bytes};
  // Each line is a step, with noise that leaves it flat, nearly flat, or about as rough as is
  // allowed.
  for (std::uint32_t line = 0; line < Edge::length; ++line) {
    const int before = below(300) - 22;
    const int step = (below(2 * level + 81) - level - 40) >> below(4);
    const int noise = std::array{2, 2, 3, inner + 2}[below(4)];
    for (std::uint32_t at = 0; at < edge.across(); ++at)
      (direction == Edge::Direction::horizontal ? pixels[at][line] : pixels[line][at]) =
          byte(before + (at < edge.across() / 2 ? 0 : step) + below(noise));
  }
}

void RandomWork::add_prediction(FrameWork<Prediction>& frame) {
  const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
  const int log_width = below(8) == 0 ? below(5) : below(2);
  const int log_height = std::clamp(log_width + below(3) - 1, 0, 4);
  const auto fraction = [&] { return byte(below(4) == 0 ? 0 : below(16)); };
  const Prediction block{byte(4 << log_width),
                         byte(4 << log_height),
                         fraction(),
                         fraction(),
                         static_cast<Prediction::Filter>(below(4)),
                         below(2) == 0};
  begin_entry(frame, block);
  add_noise(frame.bytes, block.input().bytes());
  if (block.averages) add_noise(frame.bytes, block.pixels().bytes());
}

}  // namespace vkbench::vp9
