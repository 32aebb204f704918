// Section 8.5.2.4 of the specification, for a reference frame of the same size.
#include <algorithm>

#include "probes/vp9/decoder/reference/reference.hpp"

namespace vkbench::vp9 {
namespace {

constexpr std::uint32_t longest_side = 64;

/// Each filter's taps for 1 to 8 sixteenths. The other fractions are their mirror images.
constexpr std::array<std::array<Taps, 8>, 3> first_half_taps{
    {{{{0, 1, -5, 126, 8, -3, 1, 0},
       {-1, 3, -10, 122, 18, -6, 2, 0},
       {-1, 4, -13, 118, 27, -9, 3, -1},
       {-1, 4, -16, 112, 37, -11, 4, -1},
       {-1, 5, -18, 105, 48, -14, 4, -1},
       {-1, 5, -19, 97, 58, -16, 5, -1},
       {-1, 6, -19, 88, 68, -18, 5, -1},
       {-1, 6, -19, 78, 78, -19, 6, -1}}},
     {{{-3, -1, 32, 64, 38, 1, -3, 0},
       {-2, -2, 29, 63, 41, 2, -3, 0},
       {-2, -2, 26, 63, 43, 4, -4, 0},
       {-2, -3, 24, 62, 46, 5, -4, 0},
       {-2, -3, 21, 60, 49, 7, -4, 0},
       {-1, -4, 18, 59, 51, 9, -4, 0},
       {-1, -4, 16, 57, 53, 12, -4, -1},
       {-1, -4, 14, 55, 55, 14, -4, -1}}},
     {{{-1, 3, -7, 127, 8, -3, 1, 0},
       {-2, 5, -13, 125, 17, -6, 3, -1},
       {-3, 7, -17, 121, 27, -10, 5, -2},
       {-4, 9, -20, 115, 37, -13, 6, -2},
       {-4, 10, -23, 108, 48, -16, 8, -3},
       {-4, 10, -24, 100, 59, -19, 9, -3},
       {-4, 11, -24, 90, 70, -21, 10, -4},
       {-4, 11, -23, 80, 80, -23, 11, -4}}}}};

/// Makes each pixel from the 8 that start at its own place in `from`, and lie `step` apart.
void interpolate(Area area, Input from, std::ptrdiff_t step, const Taps& taps, Pixels to) {
  for (std::uint32_t y = 0; y < area.rows; ++y)
    for (std::uint32_t x = 0; x < area.row_bytes; ++x) {
      int sum = 64;
      for (std::uint32_t tap = 0; tap < taps.size(); ++tap)
        sum += taps[tap] * from[y][x + tap * step];
      to[y][x] = static_cast<std::uint8_t>(std::clamp(sum >> 7, 0, 255));
    }
}

}  // namespace

Taps taps_of(Prediction::Filter filter, std::uint32_t fraction) {
  const auto weight = static_cast<std::int32_t>(8 * fraction);
  if (fraction == 0 || filter == Prediction::Filter::bilinear)
    return {0, 0, 0, 128 - weight, weight};
  Taps taps = first_half_taps.at(static_cast<std::size_t>(filter))
                  .at(std::min(fraction, 16 - fraction) - 1);
  if (fraction > 8) std::ranges::reverse(taps);
  return taps;
}

void apply(const Prediction& prediction, Input window, Pixels pixels) {
  std::array<std::uint8_t, longest_side*(longest_side + Prediction::taps)> across;
  std::array<std::uint8_t, longest_side * longest_side> down;
  Input from = window;
  if (prediction.x != 0) {
    interpolate({prediction.width, prediction.input().rows}, from, 1,
                taps_of(prediction.filter, prediction.x), {across.data(), longest_side});
    from = {across.data(), longest_side};
  }
  if (prediction.y != 0) {
    interpolate(prediction.pixels(), from, from.pitch, taps_of(prediction.filter, prediction.y),
                {down.data(), longest_side});
    from = {down.data(), longest_side};
  }
  if (!prediction.averages) return copy_area(prediction.pixels(), from, pixels);
  for (std::uint32_t y = 0; y < prediction.height; ++y)
    for (std::uint32_t x = 0; x < prediction.width; ++x)
      pixels[y][x] = static_cast<std::uint8_t>((pixels[y][x] + from[y][x] + 1) / 2);
}

}  // namespace vkbench::vp9
