#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "data/reals.hpp"

namespace vkbench::shader {

/// A number on its way into a shader.
using Number = std::variant<std::int64_t, double>;

inline double as_real(const Number& number) {
  return std::visit([](auto held) { return static_cast<double>(held); }, number);
}

/// The type of one value in a buffer, an image or a constant.
struct Scalar {
  enum class Kind : std::uint8_t { unsigned_integer, signed_integer, real, boolean };

  Kind kind = Kind::unsigned_integer;
  std::uint32_t bytes = 4;
  RealFormat format = RealFormat::none;

  static Scalar of(RealFormat format) { return {Kind::real, traits_of(format).bytes, format}; }
  /// The type that OpTypeBool, OpTypeInt or OpTypeFloat declares. `operands` omit the result.
  static Scalar declared(std::uint32_t opcode, std::span<const std::uint32_t> operands);
  /// The type with a name such as u8, i32 or f16.
  static std::optional<Scalar> named(std::string_view name);
  std::string name() const;
  bool is_real() const { return kind == Kind::real; }
  bool is_normalised() const { return is_real() && traits_of(format).is_normalised(); }
  /// True if it shares its bytes with a texel's other channels.
  bool is_packed() const { return is_real() && traits_of(format).width < 8 * bytes; }
  auto operator<=>(const Scalar&) const = default;

  /// False if `number` is out of this type's range, or has a fraction that it would lose.
  bool holds(const Number& number) const;
  /// The bits of `number`, which must be one that it holds. Reals round to the nearest.
  std::uint64_t encode(const Number& number) const;
  Number decode(std::uint64_t bits) const;
  std::string text(std::uint64_t bits) const;

  std::uint64_t load(std::span<const std::byte> buffer, std::uint64_t offset) const;
  void store(std::span<std::byte> buffer, std::uint64_t offset, std::uint64_t bits) const;
};

}  // namespace vkbench::shader
