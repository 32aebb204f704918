#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

// The three stages of VP9 decoding that a GPU could take over, as items of work. Each item reads an
// area of input, and changes an area of pixels.
namespace vkbench::vp9 {

enum class Stage : std::uint8_t { transforms, loop_filter, inter_prediction };
inline constexpr std::array stages{Stage::transforms, Stage::loop_filter, Stage::inter_prediction};

constexpr auto names_of(Stage /*tag*/) {
  return std::array{"transforms", "loop-filter", "inter-prediction"};
}

template <class T>
struct ByStage : std::array<T, stages.size()> {
  T& operator[](Stage stage) { return this->at(static_cast<std::size_t>(stage)); }
  const T& operator[](Stage stage) const { return this->at(static_cast<std::size_t>(stage)); }
};

struct Area {
  std::uint32_t row_bytes = 0;
  std::uint32_t rows = 0;

  std::uint32_t bytes() const { return row_bytes * rows; }
};

/// Rows of bytes, from an area's top left corner.
template <class Byte>
struct Rows {
  Byte* first = nullptr;
  std::ptrdiff_t pitch = 0;

  Byte* operator[](std::ptrdiff_t row) const { return first + row * pitch; }
};
using Input = Rows<const std::uint8_t>;
using Pixels = Rows<std::uint8_t>;

inline void copy_area(Area area, Input from, Pixels to) {
  for (std::uint32_t row = 0; row < area.rows; ++row)
    std::memcpy(to[row], from[row], area.row_bytes);
}

/// Adds the inverse transform of a square of int16 coefficients to a prediction.
struct Transform {
  static constexpr Stage stage = Stage::transforms;
  /// The columns' transform, and then the rows'. The values are the bitstream's.
  enum class Type : std::uint8_t { dct_dct, adst_dct, dct_adst, adst_adst };

  std::uint8_t side = 4;
  bool lossless = false;
  Type type = Type::dct_dct;
  std::uint16_t coded = 0;  ///< How many coefficients were coded. libvpx has short cuts for a few

  Area input() const { return {2U * side, side}; }
  Area pixels() const { return {side, side}; }
  static bool reads_pixels() { return true; }
  std::uint32_t moved_bytes() const { return 4U * side * side; }
};

/// Smooths eight pixels' length of the edge between two blocks. It is in the middle of the area.
struct Edge {
  static constexpr Stage stage = Stage::loop_filter;
  enum class Direction : std::uint8_t { horizontal, vertical };  ///< Of the edge itself
  static constexpr std::uint32_t length = 8;

  std::uint8_t width = 4;  ///< The widest filter that the edge may get: 4, 8 or 16
  Direction direction = Direction::horizontal;
  // The specification's blimit, limit and thresh.
  std::uint8_t edge_limit = 0;
  std::uint8_t inner_limit = 0;
  std::uint8_t variance_limit = 0;

  std::uint32_t across() const { return width == 16 ? 16 : 8; }
  static Area input() { return {}; }
  Area pixels() const {
    return direction == Direction::horizontal ? Area{length, across()} : Area{across(), length};
  }
  static bool reads_pixels() { return true; }
  /// The bytes that the filter reads, those that it may change, and its three limits.
  std::uint32_t moved_bytes() const {
    return length * (across() + (width == 4 ? 4 : width - 2)) + 3;
  }
};

/// Predicts a block from a window on an earlier frame.
struct Prediction {
  static constexpr Stage stage = Stage::inter_prediction;
  enum class Filter : std::uint8_t { regular, smooth, sharp, bilinear };
  static constexpr std::uint32_t taps = 8;

  std::uint8_t width = 4;
  std::uint8_t height = 4;
  std::uint8_t x = 0;  ///< The motion's fraction of a pixel, in sixteenths, like the next
  std::uint8_t y = 0;
  Filter filter = Filter::regular;
  bool averages = false;  ///< True to average with another prediction, held in the pixels

  /// The window reaches 3 pixels before the block and 4 after, in each direction with a fraction.
  static std::uint32_t margin(std::uint8_t fraction) { return fraction != 0 ? taps - 1 : 0; }
  /// The offset from the window's corner to the block's.
  std::ptrdiff_t lead(std::ptrdiff_t pitch) const { return margin(y) / 2 * pitch + margin(x) / 2; }
  Area input() const { return {width + margin(x), height + margin(y)}; }
  Area pixels() const { return {width, height}; }
  bool reads_pixels() const { return averages; }
  std::uint32_t moved_bytes() const {
    return input().bytes() + pixels().bytes() * (averages ? 2 : 1);
  }
};

/// One stage's work on one frame, as the decoder met it.
template <class Item>
struct FrameWork {
  struct Entry {
    Item item;
    std::uint32_t at;  ///< In `bytes`: its input, then its pixels if it reads them. No gaps
  };

  std::vector<Entry> entries;
  std::vector<std::uint8_t> bytes;
  /// Items that are left out, since the reference did not give the decoder's own output.
  std::uint64_t disputed = 0;
};

/// An item, with its place in a buffer of inputs and in one of pixels.
template <class Item>
struct Placed {
  Item item;
  std::uint16_t input_pitch = 0;
  std::uint16_t pixels_pitch = 0;
  std::uint32_t input_at = 0;
  std::uint32_t pixels_at = 0;
  const std::uint8_t* captured = nullptr;  ///< In a FrameWork

  Pixels pixels(std::uint8_t* buffer) const { return {buffer + pixels_at, pixels_pitch}; }
};

/// Does many items on the CPU.
template <class Item>
using Replayer = void (*)(std::span<const Placed<Item>> items, const std::uint8_t* inputs,
                          std::uint8_t* pixels);

}  // namespace vkbench::vp9
