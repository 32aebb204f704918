#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include "vkbench/bench.hpp"

namespace vkbench {

/// The ways in which a real number is stored. A RealMap holds these, so IEEE's three are numbered
/// by their sizes. Those from red10 are the channels of texels that are packed into one word, and
/// those from u8 are integers that have a tolerance.
enum class RealFormat : std::uint8_t {
  none,
  unorm8,
  f16,
  snorm8,
  f32,
  unorm16,
  snorm16,
  bf16,
  f64,
  red10,
  green10,
  blue10,
  alpha2,
  red11f,
  green11f,
  blue10f,
  u8,
  i8,
  u16,
  i16,
  u32,
  i32,
  u64,
  i64,
};

struct RealTraits {
  /// The normalised kinds are whole numbers that stand for 0 to 1, or for -1 to 1.
  enum class Kind : std::uint8_t { floating, unsigned_floating, unorm, snorm, uint, sint };

  const char* name;
  Kind kind;
  std::uint8_t bytes;
  std::uint8_t width = static_cast<std::uint8_t>(8 * bytes);  ///< In bits
  std::uint8_t first_bit = 0;
  RealFormat next_in_word = RealFormat::none;

  constexpr bool is_normalised() const { return kind == Kind::unorm || kind == Kind::snorm; }
  constexpr bool is_integer() const { return kind == Kind::uint || kind == Kind::sint; }
  constexpr bool has_nan() const { return !is_normalised() && !is_integer(); }
  constexpr std::uint64_t mask() const { return ~std::uint64_t{0} >> (64 - width); }
};

inline const RealTraits& traits_of(RealFormat format) {
  using enum RealTraits::Kind;
  static constexpr std::array<RealTraits, 24> all{{
      {"", unorm, 1},
      {"unorm8", unorm, 1},
      {"f16", floating, 2},
      {"snorm8", snorm, 1},
      {"f32", floating, 4},
      {"unorm16", unorm, 2},
      {"snorm16", snorm, 2},
      {"bf16", floating, 2},
      {"f64", floating, 8},
      {"unorm10", unorm, 4, 10, 0, RealFormat::green10},
      {"unorm10", unorm, 4, 10, 10, RealFormat::blue10},
      {"unorm10", unorm, 4, 10, 20, RealFormat::alpha2},
      {"unorm2", unorm, 4, 2, 30},
      {"uf11", unsigned_floating, 4, 11, 0, RealFormat::green11f},
      {"uf11", unsigned_floating, 4, 11, 11, RealFormat::blue10f},
      {"uf10", unsigned_floating, 4, 10, 22},
      {"u8", uint, 1},
      {"i8", sint, 1},
      {"u16", uint, 2},
      {"i16", sint, 2},
      {"u32", uint, 4},
      {"i32", sint, 4},
      {"u64", uint, 8},
      {"i64", sint, 8},
  }};
  return all.at(static_cast<std::size_t>(format));
}

struct Real {
  std::uint64_t bits = 0;
  RealFormat format = RealFormat::f32;

  static Real load(std::span<const std::byte> buffer, std::uint64_t at, RealFormat format) {
    if (format != RealFormat::f32) return load_any(buffer, at, format);
    Real real;
    std::memcpy(&real.bits, &buffer[at], 4);  // A fixed size needs no call
    return real;
  }
  void store(std::span<std::byte> buffer, std::uint64_t at) const {
    if (format != RealFormat::f32) return store_any(buffer, at);
    std::memcpy(&buffer[at], &bits, 4);
  }

  static Real nearest(double value, RealFormat format);
  double value() const;
  /// The number's place among the finite numbers of its format. Both zeros are at 0, but for
  /// u64, whose ranks start from the least.
  std::int64_t rank() const;
  static Real of_rank(std::int64_t rank, RealFormat format);

 private:
  static Real load_any(std::span<const std::byte> buffer, std::uint64_t at, RealFormat format);
  void store_any(std::span<std::byte> buffer, std::uint64_t at) const;
};

/// The least and the greatest finite value of a format.
std::pair<double, double> range_of(RealFormat format);

/// Calls `visit(at, format)` for each real in the `size` bytes from `offset`, which must be a
/// multiple of 8. `at` counts from there. One-byte reals come in pairs.
template <class Visit>
void for_each_real(const RealMap& map, std::uint64_t offset, std::uint64_t size,
                   const Visit& visit) {
  std::uint64_t pair = offset / 2;
  std::size_t place =
      (pair - std::min<std::uint64_t>(pair, map.leading.size())) % map.repeated.size();
  for (std::uint64_t at = 0; at < size; at += 2, ++pair) {
    auto format = RealFormat{pair < map.leading.size() ? map.leading[pair] : map.repeated[place++]};
    if (place == map.repeated.size()) place = 0;
    while (format != RealFormat::none) {
      const RealTraits& traits = traits_of(format);
      if (at + traits.bytes <= size) visit(at, format);
      if (traits.bytes == 1 && at + 2 <= size) visit(at + 1, format);
      format = traits.next_in_word;
    }
  }
}

}  // namespace vkbench
