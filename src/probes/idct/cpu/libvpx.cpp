#include "probes/idct/cpu/libvpx.hpp"

#include <algorithm>
#include <array>

extern "C" {
void vpx_idct8x8_64_add_c(const std::int32_t*, std::uint8_t*, int);
void vpx_idct8x8_64_add_sse2(const std::int32_t*, std::uint8_t*, int);
void vpx_idct8x8_64_add_neon(const std::int32_t*, std::uint8_t*, int);
}

namespace vkbench::cpu {
namespace {

/// Transforms eight values that lie `step` apart, with no wrapping. True if every value that the
/// definition names fits 16 bits. It shares no code with the reference, which it helps to test.
bool transform_fits(std::int64_t* x, std::size_t step) {
  bool fits = true;
  const auto named = [&](std::int64_t value) {
    fits = fits && value >= INT16_MIN && value <= INT16_MAX;
    return value;
  };
  const auto rotate = [&](std::int64_t a, std::int64_t b, int cosine, int sine) {
    return std::pair{named((a * cosine - b * sine + 8192) >> 14),
                     named((a * sine + b * cosine + 8192) >> 14)};
  };
  const auto [a1, a0] = rotate(x[0], x[4 * step], 11585, 11585);
  const auto [a2, a3] = rotate(x[2 * step], x[6 * step], 6270, 15137);
  const auto [a4, a7] = rotate(x[step], x[7 * step], 3196, 16069);
  const auto [a5, a6] = rotate(x[5 * step], x[3 * step], 13623, 9102);
  const auto [o2, o1] = rotate(named(a7 - a6), named(a4 - a5), 11585, 11585);
  const std::array even{a0 + a3, a1 + a2, a1 - a2, a0 - a3};
  const std::array odd{a7 + a6, o1, o2, a4 + a5};
  for (std::size_t i = 0; i < 4; ++i) {
    x[i * step] = named(named(even[i]) + named(odd[i]));
    x[(7 - i) * step] = named(even[i] - odd[i]);
  }
  return fits;
}

}  // namespace

bool Libvpx::is_exact_on(std::span<const std::int16_t, 64> block) const {
  std::array<std::int64_t, 64> values{};
  std::ranges::copy(block, values.begin());
  for (std::size_t row = 0; row < 8; ++row)
    if (!transform_fits(&values[8 * row], 1)) return false;
  for (std::size_t column = 0; column < 8; ++column)
    if (!transform_fits(&values[column], 8)) return false;
  return std::ranges::max(values) <= highest_exact;
}

void Libvpx::add(std::span<const std::int32_t> coefficients, std::span<std::uint8_t> pixels,
                 std::size_t width) const {
  const std::int32_t* block = coefficients.data();
  for (std::size_t top = 0; top < pixels.size(); top += 8 * width)
    for (std::size_t left = 0; left < width; left += 8, block += 64)
      add_block(block, &pixels[top + left], static_cast<int>(width));
}

bool Libvpx::takes_32_bit_coefficients() const {
  alignas(16) std::array<std::int32_t, 64> block{};
  alignas(16) std::array<std::uint8_t, 64> pixels{};
  block.back() = 4096;  // Past the end of a 16-bit block
  add_block(block.data(), pixels.data(), 8);
  return std::ranges::max(pixels) > 0;
}

std::optional<Libvpx> libvpx_c() {
#ifdef VKBENCH_LIBVPX
  return Libvpx{"C", vpx_idct8x8_64_add_c, INT16_MAX};
#else
  return std::nullopt;
#endif
}

std::optional<Libvpx> libvpx_vector() {
#if defined(VKBENCH_LIBVPX) && defined(__x86_64__)
  return Libvpx{"SSE2", vpx_idct8x8_64_add_sse2, INT16_MAX - 16};  // Its rounding saturates
#elif defined(VKBENCH_LIBVPX) && defined(__aarch64__)
  return Libvpx{"NEON", vpx_idct8x8_64_add_neon, INT16_MAX};
#else
  return std::nullopt;
#endif
}

}  // namespace vkbench::cpu
