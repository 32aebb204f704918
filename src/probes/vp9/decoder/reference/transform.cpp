// Section 8.7 of the specification.
#include <algorithm>
#include <bit>
#include <cstdlib>

#include "probes/vp9/decoder/reference/reference.hpp"

namespace vkbench::vp9 {
namespace {

/// A Word is signed in meaning, but wraps, as a shader's int does.
using Word = std::uint32_t;
template <int n>
using Line = std::array<Word, n>;

/// 16384 cos(angle pi / 64), rounded.
constexpr Word cos64(int angle) {
  constexpr std::array<Word, 33> quarter{
      16384, 16364, 16305, 16207, 16069, 15893, 15679, 15426, 15137, 14811, 14449,
      14053, 13623, 13160, 12665, 12140, 11585, 11003, 10394, 9760,  9102,  8423,
      7723,  7005,  6270,  5520,  4756,  3981,  3196,  2404,  1606,  804,   0};
  const int folded = std::abs(((angle + 64) & 127) - 64);
  return folded <= 32 ? quarter[folded] : -quarter[64 - folded];
}

constexpr int reversed_5_bits(int x) {
  return (x & 1) << 4 | (x & 2) << 2 | (x & 4) | (x & 8) >> 2 | (x & 16) >> 4;
}

Word shifted(Word x, int bits) { return static_cast<Word>(static_cast<std::int32_t>(x) >> bits); }
Word rounded(Word x, int bits = 14) { return shifted(x + (1U << bits >> 1), bits); }

void rotate_exactly(Word& a, Word& b, int angle) {
  const Word x = a * cos64(angle) - b * cos64(angle - 32);
  b = a * cos64(angle - 32) + b * cos64(angle);
  a = x;
}

void rotate(Word& a, Word& b, int angle) {
  rotate_exactly(a, b, angle);
  a = rounded(a);
  b = rounded(b);
}

void rotate_and_swap(Word& a, Word& b, int angle) {
  rotate(a, b, angle);
  std::swap(a, b);
}

void add_and_subtract(Word& a, Word& b) {
  const Word sum = a + b;
  b = a - b;
  a = sum;
}

/// Calls `body` with each number below `count`. Once that is unrolled, every angle is a constant.
template <int count>
void for_each_below(auto body) {
#pragma GCC unroll 32
  for (int i = 0; i < count; ++i) body(i);
}

/// Mixes the `m` values that the odd coefficients became: in runs of `span`, then in longer ones.
template <int m, int span = 2>
void mix_odd_half(Word* odd) {
  if constexpr (span < m) {
    for_each_below<m / 2>([odd](int i) {
      const int run = i / (span / 2);
      Word& low = odd[run * span + i % (span / 2)];
      Word& high = odd[run * span + span - 1 - i % (span / 2)];
      run % 2 == 0 ? add_and_subtract(low, high) : add_and_subtract(high, low);
    });
    for_each_below<m / 4>([odd](int i) {
      const int k = i / span * 2 * span + span / 2 + i % span;
      const int angle = 32 - reversed_5_bits((m + k) / (2 * span)) + 32 * (k / span % 2);
      rotate_and_swap(odd[m - 1 - k], odd[k], angle);
    });
    mix_odd_half<m, 2 * span>(odd);
  }
}

/// The DCT of values in bit-reversed order, so the first half is a DCT of its own.
template <int n>
void permuted_dct(Word* t) {
  if constexpr (n == 2) {
    rotate_and_swap(t[0], t[1], 16);
  } else {
    constexpr int m = n / 2;
    permuted_dct<m>(t);
    for_each_below<m / 2>(
        [t](int i) { rotate(t[m + i], t[n - 1 - i], 32 - reversed_5_bits(m + i)); });
    mix_odd_half<m>(t + m);
    for_each_below<m>([t](int i) { add_and_subtract(t[i], t[n - 1 - i]); });
  }
}

template <int n>
[[gnu::flatten]] Line<n> dct(const Line<n>& x) {
  Line<n> t;
  for_each_below<n>([&](int i) { t[i] = x[reversed_5_bits(i) * n / 32]; });
  permuted_dct<n>(t.data());
  return t;
}

/// Rotates each pair, and rounds only once the halves have been added and subtracted.
void rotate_and_mix(Word* t, int count, int first_angle, int angle_step) {
  for (int i = 0; i < count; i += 2) {
    rotate_exactly(t[i], t[i + 1], first_angle - i / 2 * angle_step);
    std::swap(t[i], t[i + 1]);
  }
  for (int i = 0; i < count / 2; ++i) add_and_subtract(t[i], t[count / 2 + i]);
  std::transform(t, t + count, t, [](Word x) { return rounded(x); });
}

template <int n>
Line<n> adst(const Line<n>& x) {
  Line<n> t;
  for (int i = 0; i < n; ++i) t[i] = x[i % 2 == 0 ? n - 1 - i : i - 1];
  rotate_and_mix(t.data(), n, 32 - 16 / n, 64 / n);
  for (int run = n / 2; run >= 4; run /= 2)
    for (int at = 0; at < n; at += 2 * run) {
      for (int i = at; i < at + run / 2; ++i) add_and_subtract(t[i], t[run / 2 + i]);
      rotate_and_mix(&t[at + run], run, 32 - 32 / run, 128 / run);
    }
  // The two sizes turn some signs round before rounding, and others after.
  for (int i = 0; i < n / 4; ++i)
    n == 8 ? rotate_and_swap(t[4 * i + 2], t[4 * i + 3], 16)
           : rotate(t[4 * i + 2], t[4 * i + 3], i == 0 || i == 3 ? 48 : 112);
  Line<n> result;  // The odd ones among its first four and last four are negated
  for (int i = 0; i < n; ++i) {
    const Word value = t[reversed_5_bits(i ^ i >> 1) * n / 32];
    result[i] = i % 2 == 1 && (i + 4) % n < 8 ? -value : value;
  }
  return result;
}

template <>
Line<4> adst<4>(const Line<4>& x) {
  constexpr Line<5> sine{0, 5283, 9929, 13377, 15212};  // Of ninths of pi
  const Word first = sine[1] * x[0] + sine[4] * x[2] + sine[2] * x[3];
  const Word second = sine[2] * x[0] - sine[1] * x[2] - sine[4] * x[3];
  const Word odd = sine[3] * x[1];
  return {rounded(first + odd), rounded(second + odd), rounded(sine[3] * (x[0] - x[2] + x[3])),
          rounded(first + second - odd)};
}

template <int shift>
Line<4> walsh_hadamard(const Line<4>& x) {
  const Word a = shifted(x[0], shift) + shifted(x[1], shift);
  const Word d = shifted(x[2], shift) - shifted(x[3], shift);
  const Word half = shifted(a - d, 1);
  const Word b = half - shifted(x[3], shift);
  const Word c = half - shifted(x[1], shift);
  return {a - b, b, c, d + c};
}

template <int n>
struct Passes {
  using Pass = Line<n> (*)(const Line<n>&);

  Pass rows = dct<n>;
  Pass columns = dct<n>;
  int final_shift = std::min(std::countr_zero(unsigned{n}) + 2, 6);
};

template <int n>
Passes<n> passes_of(const Transform& transform) {
  using enum Transform::Type;
  Passes<n> passes;
  if constexpr (n == 4)
    if (transform.lossless) return {walsh_hadamard<2>, walsh_hadamard<0>, 0};
  if constexpr (n < 32) {
    if (transform.type == dct_adst || transform.type == adst_adst) passes.rows = adst<n>;
    if (transform.type == adst_dct || transform.type == adst_adst) passes.columns = adst<n>;
  }
  return passes;
}

/// Adds the inverse transform to `pixels`. Returns false if a result did not fit in 16 bits.
template <int n>
bool add_residual(const Transform& transform, Input coefficients, Pixels pixels) {
  const Passes<n> passes = passes_of<n>(transform);
  Word overflow = 0;
  std::array<Line<n>, n> columns{};
  for (int row = 0; row < n; ++row) {
    std::array<std::int16_t, n> stored;
    std::memcpy(stored.data(), coefficients[row], sizeof stored);
    if (stored == decltype(stored){}) continue;
    Line<n> line;
    std::ranges::copy(stored, line.begin());
    line = passes.rows(line);
    for (int column = 0; column < n; ++column) columns[column][row] = line[column];
    for (const Word value : line) overflow |= value + 0x8000;
  }
  for (int column = 0; column < n; ++column) {
    const Line<n> line = passes.columns(columns[column]);
    for (int row = 0; row < n; ++row) {
      overflow |= line[row] + 0x8000;
      const Word sum = pixels[row][column] + rounded(line[row], passes.final_shift);
      pixels[row][column] =
          static_cast<std::uint8_t>(std::clamp(static_cast<std::int32_t>(sum), 0, 255));
    }
  }
  return overflow <= 0xffff;
}

bool add_residual(const Transform& transform, Input coefficients, Pixels pixels) {
  switch (transform.side) {
    case 4: return add_residual<4>(transform, coefficients, pixels);
    case 8: return add_residual<8>(transform, coefficients, pixels);
    case 16: return add_residual<16>(transform, coefficients, pixels);
    default: return add_residual<32>(transform, coefficients, pixels);
  }
}

}  // namespace

void apply(const Transform& transform, Input coefficients, Pixels pixels) {
  add_residual(transform, coefficients, pixels);
}

bool stays_within_16_bits(const Transform& transform, Input coefficients) {
  std::array<std::uint8_t, 32> discarded{};
  return add_residual(transform, coefficients, {discarded.data(), 0});
}

}  // namespace vkbench::vp9
