#pragma once

#include <cstdint>

#include "vkbench/safety.hpp"

// Values that Vulkan leaves undefined. They are followed bit by bit, and reported where they
// matter.
namespace vkbench::interpreter {

/// Why a value is undefined.
enum class Cause : std::uint8_t {
  unset,
  unset_resource,
  outside_image,
  inactive_lane,
  wide_cluster,
  outside_ballot,
  shift,
  bit_field,
  negative_remainder,
  real_remainder,
  conversion,
  power,
  root,
  logarithm,
  inverse_trigonometry,
  crossed_bounds,
  // These two are undefined behaviour at once, whatever becomes of the value.
  division_by_zero,
  division_overflow,
};

struct CauseText {
  DefectKind kind;
  const char* what;  ///< A sentence, with {} for the variable's name
  const char* remedy;
};
CauseText text_of(Cause cause);

/// An op's number among all that a run has. They start from 1.
using OpId = std::uint32_t;
inline constexpr int op_id_bits = 21;

/// Where an undefined value came from.
struct Origin {
  OpId op = 0;  ///< 0 until something reads it
  Cause cause = Cause::unset;
  bool is_computed = false;  ///< It has been through more than moves of its bits
};

struct Undefined {
  std::uint64_t bits = 0;
  Origin origin{};

  explicit operator bool() const { return bits != 0; }
};

/// One invocation's scalar, zero-extended.
struct Datum {
  std::uint64_t value = 0;
  Undefined undefined{};
};

constexpr std::uint64_t low_bits(std::uint64_t count) {
  return count >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}
constexpr std::int64_t sign_extended(std::uint64_t value, int bits) {
  return static_cast<std::int64_t>(value << (64 - bits)) >> (64 - bits);
}

}  // namespace vkbench::interpreter
