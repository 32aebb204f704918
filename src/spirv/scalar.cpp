#include "spirv/scalar.hpp"

#include <fmt/core.h>
#include <fp16.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/reals.hpp"

namespace vkbench::spirv {
namespace {

using Kind = Scalar::Kind;

constexpr double largest_half = 65504;

/// Rounding to the nearest float and then to the nearest half could round twice. An inexact float
/// whose last bit is set is never a tie between two halves, so that one is chosen.
std::uint64_t half_bits(double value) {
  float single = static_cast<float>(value);
  if (single != value && std::bit_cast<std::uint32_t>(single) % 2 == 0)
    single = std::nextafter(single, single < value ? HUGE_VALF : -HUGE_VALF);
  return fp16_ieee_from_fp32_value(std::isnan(value) ? NAN : single);
}

}  // namespace

std::optional<Scalar> Scalar::named(std::string_view name) {
  for (const Kind kind : {Kind::unsigned_integer, Kind::signed_integer, Kind::real})
    for (std::uint32_t bytes = kind == Kind::real ? 2 : 1; bytes <= 8; bytes *= 2)
      if (const Scalar type{kind, bytes}; type.name() == name) return type;
  return std::nullopt;
}

std::string Scalar::name() const {
  if (kind == Kind::boolean) return "bool";
  return fmt::format("{}{}", "uif"[static_cast<int>(kind)], 8 * bytes);
}

bool Scalar::holds(const Number& number) const {
  const double value = as_real(number);
  if (is_real())
    return bytes == 8 || !std::isfinite(value) ||
           std::abs(value) <= (bytes == 2 ? largest_half : std::numeric_limits<float>::max());
  if (kind == Kind::boolean) return value == 0 || value == 1;
  const bool is_signed = kind == Kind::signed_integer;
  if (bytes == 8 && std::holds_alternative<std::int64_t>(number)) return is_signed || value >= 0;
  const double end = std::ldexp(1, std::min(static_cast<int>(8 * bytes) - (is_signed ? 1 : 0), 63));
  return value == std::trunc(value) && value >= (is_signed ? -end : 0) && value < end;
}

std::uint64_t Scalar::encode(const Number& number) const {
  if (!is_real())
    return std::visit(
        [](auto held) { return static_cast<std::uint64_t>(static_cast<std::int64_t>(held)); },
        number);
  const double value = as_real(number);
  if (bytes == 2) return half_bits(value);
  if (bytes == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  return std::bit_cast<std::uint64_t>(value);
}

Number Scalar::decode(std::uint64_t bits) const {
  if (!is_real()) {
    const std::uint32_t spare = kind == Kind::signed_integer ? 64 - 8 * bytes : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }
  return Real{bits, bytes}.value();
}

std::string Scalar::text(std::uint64_t bits) const {
  if (kind == Kind::boolean) return bits != 0 ? "true" : "false";
  if (kind == Kind::unsigned_integer) return std::to_string(bits);
  if (is_real() && bytes < 8) return fmt::format("{}", static_cast<float>(as_real(decode(bits))));
  return std::visit([](auto held) { return fmt::format("{}", held); }, decode(bits));
}

std::uint64_t Scalar::load(std::span<const std::byte> buffer, std::uint64_t offset) const {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &buffer[offset], bytes);
  return bits;
}

void Scalar::store(std::span<std::byte> buffer, std::uint64_t offset, std::uint64_t bits) const {
  std::memcpy(&buffer[offset], &bits, bytes);
}

}  // namespace vkbench::spirv
