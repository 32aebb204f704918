#include "probes/idct/cpu/idct.hpp"

#include <algorithm>
#include <array>

namespace vkbench::cpu {
namespace {

/// Unsigned, so that it wraps; only shifts treat it as signed.
using Word = std::uint32_t;
using Line = std::array<Word, 8>;

Word round_shift(Word value) {
  return static_cast<Word>(static_cast<std::int32_t>(value + 8192) >> 14);
}

Line idct8(const Line& x) {
  const Word a0 = round_shift(11585 * (x[0] + x[4]));
  const Word a1 = round_shift(11585 * (x[0] - x[4]));
  const Word a2 = round_shift(6270 * x[2] - 15137 * x[6]);
  const Word a3 = round_shift(15137 * x[2] + 6270 * x[6]);
  const Word a4 = round_shift(3196 * x[1] - 16069 * x[7]);
  const Word a7 = round_shift(16069 * x[1] + 3196 * x[7]);
  const Word a5 = round_shift(13623 * x[5] - 9102 * x[3]);
  const Word a6 = round_shift(9102 * x[5] + 13623 * x[3]);
  const Word p = a7 - a6;
  const Word q = a4 - a5;
  const std::array even{a0 + a3, a1 + a2, a1 - a2, a0 - a3};
  const std::array odd{a7 + a6, round_shift(11585 * (p + q)), round_shift(11585 * (p - q)),
                       a4 + a5};
  Line y{};
  for (std::size_t i = 0; i < 4; ++i) {
    y[i] = even[i] + odd[i];
    y[7 - i] = even[i] - odd[i];
  }
  return y;
}

void add_block(const std::int16_t* coefficients, std::uint8_t* pixels, std::size_t stride) {
  std::array<Line, 8> columns{};
  for (std::size_t row = 0; row < 8; ++row) {
    Line line{};
    std::copy_n(coefficients + 8 * row, 8, line.begin());
    line = idct8(line);
    for (std::size_t column = 0; column < 8; ++column) columns[column][row] = line[column];
  }
  for (std::size_t column = 0; column < 8; ++column) {
    const Line line = idct8(columns[column]);
    for (std::size_t row = 0; row < 8; ++row) {
      std::uint8_t& pixel = pixels[row * stride + column];
      const std::int32_t residual = static_cast<std::int32_t>(line[row] + 16) >> 5;
      pixel = static_cast<std::uint8_t>(std::clamp(pixel + residual, 0, 255));
    }
  }
}

}  // namespace

void idct_add_scalar(std::span<const std::int16_t> coefficients, std::span<std::uint8_t> pixels,
                     std::size_t width) {
  const std::int16_t* block = coefficients.data();
  for (std::size_t top = 0; top < pixels.size(); top += 8 * width)
    for (std::size_t left = 0; left < width; left += 8, block += 64)
      add_block(block, &pixels[top + left], width);
}

}  // namespace vkbench::cpu
