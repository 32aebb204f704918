#include "shader/scalar.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "shader/words.hpp"

namespace vkbench::shader {

Scalar Scalar::declared(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
  if (opcode == SpvOpTypeBool) return {Kind::boolean, 4};
  const std::uint32_t bytes = std::max(operands[0] / 8, 1U);
  if (opcode == SpvOpTypeInt)
    return {operands[1] != 0 ? Kind::signed_integer : Kind::unsigned_integer, bytes};
  if (operands.size() == 1)
    return of(bytes == 2 ? RealFormat::f16 : bytes == 4 ? RealFormat::f32 : RealFormat::f64);
  return operands[1] == newer::encoding_bfloat16 ? of(RealFormat::bf16)
                                                 : Scalar{Kind::unsigned_integer, bytes};
}

std::optional<Scalar> Scalar::named(std::string_view name) {
  for (const Kind kind : {Kind::unsigned_integer, Kind::signed_integer})
    for (std::uint32_t bytes = 1; bytes <= 8; bytes *= 2)
      if (const Scalar type{kind, bytes}; type.name() == name) return type;
  for (const auto format : {RealFormat::f16, RealFormat::bf16, RealFormat::f32, RealFormat::f64})
    if (of(format).name() == name) return of(format);
  return std::nullopt;
}

std::string Scalar::name() const {
  if (kind == Kind::boolean) return "bool";
  if (is_real()) return traits_of(format).name;
  return fmt::format("{}{}", kind == Kind::signed_integer ? 'i' : 'u', 8 * bytes);
}

bool Scalar::holds(const Number& number) const {
  const double value = as_real(number);
  if (is_real()) {
    const auto [least, greatest] = range_of(format);
    if (std::isfinite(value) || is_normalised()) return value >= least && value <= greatest;
    return !(value < 0) || least < 0;
  }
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
  return Real::nearest(as_real(number), format).bits;
}

Number Scalar::decode(std::uint64_t bits) const {
  if (!is_real()) {
    const std::uint32_t spare = kind == Kind::signed_integer ? 64 - 8 * bytes : 0;
    return static_cast<std::int64_t>(bits << spare) >> spare;
  }
  return Real{bits, format}.value();
}

std::string Scalar::text(std::uint64_t bits) const {
  if (kind == Kind::boolean) return bits != 0 ? "true" : "false";
  if (kind == Kind::unsigned_integer) return std::to_string(bits);
  if (is_normalised()) {
    const Real real{bits, format};
    return fmt::format("{}/{}", real.rank(), Real::nearest(1, format).rank());
  }
  if (is_real() && bytes < 8) return fmt::format("{}", static_cast<float>(as_real(decode(bits))));
  return std::visit([](auto held) { return fmt::format("{}", held); }, decode(bits));
}

std::uint64_t Scalar::load(std::span<const std::byte> buffer, std::uint64_t offset) const {
  if (is_real()) return Real::load(buffer, offset, format).bits;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &buffer[offset], bytes);
  return bits;
}

void Scalar::store(std::span<std::byte> buffer, std::uint64_t offset, std::uint64_t bits) const {
  if (is_real()) return Real{bits, format}.store(buffer, offset);
  std::memcpy(&buffer[offset], &bits, bytes);
}

}  // namespace vkbench::shader
