#include "data/reals.hpp"

#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace vkbench {
namespace {

using RealKind = RealTraits::Kind;

std::uint64_t sign_bit(const RealTraits& traits) { return std::uint64_t{1} << (traits.width - 1); }

/// The rank of 1 in a normalised format.
double full_scale(const RealTraits& traits) {
  return static_cast<double>(traits.kind == RealKind::snorm ? traits.mask() / 2 : traits.mask());
}

/// How many fewer digits an unsigned float has than a half. It is otherwise a half with no sign.
int digits_short_of_half(const RealTraits& traits) { return 15 - traits.width; }

/// Rounding to the nearest float and then to a shorter format could round twice. An inexact float
/// whose last bit is set is never a tie between two shorter numbers, so that one is chosen.
float rounded_to_odd(double value) {
  if (std::isnan(value)) return NAN;
  const auto single = static_cast<float>(value);
  if (single == value || std::bit_cast<std::uint32_t>(single) % 2 == 1) return single;
  return std::nextafter(single, single < value ? HUGE_VALF : -HUGE_VALF);
}

/// Shifts out `count` bits, rounding to the nearest value, and to the even one in a tie.
std::uint64_t without_low_bits(std::uint64_t bits, int count) {
  return (bits + (std::uint64_t{1} << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

}  // namespace

Real Real::load_any(std::span<const std::byte> buffer, std::uint64_t at, RealFormat format) {
  const RealTraits& traits = traits_of(format);
  std::uint64_t word = 0;
  std::memcpy(&word, &buffer[at], traits.bytes);
  return {word >> traits.first_bit & traits.mask(), format};
}

void Real::store_any(std::span<std::byte> buffer, std::uint64_t at) const {
  const RealTraits& traits = traits_of(format);
  std::uint64_t word = 0;
  std::memcpy(&word, &buffer[at], traits.bytes);
  word ^= (word ^ bits << traits.first_bit) & traits.mask() << traits.first_bit;
  std::memcpy(&buffer[at], &word, traits.bytes);
}

Real Real::nearest(double value, RealFormat format) {
  if (format == RealFormat::f32) return {std::bit_cast<std::uint32_t>(static_cast<float>(value))};
  if (format == RealFormat::f64) return {std::bit_cast<std::uint64_t>(value), format};
  const RealTraits& traits = traits_of(format);
  if (traits.is_normalised()) return of_rank(std::llround(value * full_scale(traits)), format);
  if (traits.kind == RealKind::uint) return {static_cast<std::uint64_t>(std::round(value)), format};
  if (traits.kind == RealKind::sint) return of_rank(std::llround(value), format);
  const float single = rounded_to_odd(value);
  if (format == RealFormat::bf16)
    return {without_low_bits(std::bit_cast<std::uint32_t>(single), 16), format};
  if (format == RealFormat::f16) return {fp16_ieee_from_fp32_value(single), format};
  return {
      without_low_bits(fp16_ieee_from_fp32_value(std::abs(single)), digits_short_of_half(traits)),
      format};
}

double Real::value() const {
  if (format == RealFormat::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (format == RealFormat::f64) return std::bit_cast<double>(bits);
  if (format == RealFormat::bf16)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16));
  const RealTraits& traits = traits_of(format);
  if (traits.is_normalised()) return static_cast<double>(rank()) / full_scale(traits);
  if (traits.kind == RealKind::uint) return static_cast<double>(bits);
  if (traits.kind == RealKind::sint) return static_cast<double>(rank());
  const int spare = format == RealFormat::f16 ? 0 : digits_short_of_half(traits);
  return fp16_ieee_to_fp32_value(static_cast<std::uint16_t>(bits << spare));
}

std::int64_t Real::rank() const {
  const RealTraits& traits = traits_of(format);
  const std::uint64_t sign = sign_bit(traits);
  const auto rest = static_cast<std::int64_t>(bits & ~sign);
  if (format == RealFormat::u64) return static_cast<std::int64_t>(bits ^ sign);
  if ((bits & sign) == 0) return rest;
  if (traits.kind == RealKind::sint) return static_cast<std::int64_t>(bits | ~traits.mask());
  if (traits.kind == RealKind::floating) return -rest;
  // The two lowest signed integers both stand for -1.
  if (traits.kind == RealKind::snorm)
    return std::max<std::int64_t>(rest, 1) - static_cast<std::int64_t>(sign);
  return static_cast<std::int64_t>(bits);
}

Real Real::of_rank(std::int64_t rank, RealFormat format) {
  const RealTraits& traits = traits_of(format);
  if (format == RealFormat::u64)
    return {static_cast<std::uint64_t>(rank) ^ sign_bit(traits), format};
  if (rank < 0 && traits.kind == RealKind::floating)
    return {static_cast<std::uint64_t>(-rank) | sign_bit(traits), format};
  return {static_cast<std::uint64_t>(rank) & traits.mask(), format};
}

std::pair<double, double> range_of(RealFormat format) {
  const RealTraits& traits = traits_of(format);
  if (traits.is_integer()) {
    const double end = std::ldexp(1, traits.width - (traits.kind == RealKind::sint ? 1 : 0));
    return {traits.kind == RealKind::sint ? -end : 0, std::floor(std::nextafter(end, 0))};
  }
  const double greatest =
      traits.is_normalised()
          ? 1
          : Real{Real::nearest(std::numeric_limits<double>::infinity(), format).bits - 1, format}
                .value();
  const bool is_signed = traits.kind == RealKind::floating || traits.kind == RealKind::snorm;
  return {is_signed ? -greatest : 0, greatest};
}

}  // namespace vkbench
