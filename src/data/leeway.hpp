#pragma once

#include <optional>
#include <span>

#include "data/matching.hpp"

namespace vkbench {

/// How a right output may differ from the expected one, besides by a tolerance. The output is taken
/// for a header, an array of elements, and any bytes after those.
struct Leeway {
  /// An integer in one of the outputs, which says how many of the elements count.
  struct Length {
    std::uint32_t output = 0;  ///< Its place among the outputs
    std::uint64_t at = 0;
    std::uint32_t bytes = 4;

    std::uint64_t read(std::span<const std::byte> holder) const;
    auto operator<=>(const Length&) const = default;
  };

  std::uint64_t header_bytes = 0;
  std::uint64_t element_bytes = 0;
  std::uint64_t capacity = 0;  ///< In elements
  Bytes ignored{};             ///< A mask over the header and then one element; or empty
  std::optional<Length> length{};
  /// Set if the elements may be in any order. Outputs with one number must all be in the same.
  std::optional<std::uint32_t> order_group{};

  bool is_strict() const { return ignored.empty() && !length && !order_group; }
  std::uint64_t start_of(std::uint64_t element) const {
    return header_bytes + element * element_bytes;
  }
  /// Where `ignored` has the mask for the byte `at`; empty if it has none.
  std::optional<std::uint64_t> place_in_mask(std::uint64_t at) const;
  /// The bits of the byte `at` that are not compared, if the first `elements` count.
  std::byte ignored_bits(std::uint64_t at, std::uint64_t elements) const;

  bool operator==(const Leeway&) const = default;
};

struct ComparedOutput {
  Leeway leeway;
  Tolerance tolerance;
  RealMap reals;
  std::span<const std::byte> expected;
  std::span<std::byte> actual;  ///< May be empty if the leeway is strict

  /// The same output by itself, with no more than `elements` in it.
  ComparedOutput cut_to(std::uint64_t elements) const;
  ElementArray array() const;
};

/// How many of an output's elements count. `all` are every output of the work, in order.
std::uint64_t compared_elements(const ComparedOutput& output, std::span<const ComparedOutput> all);

/// Takes out of each `actual` the differences that its leeway allows: it puts the elements in the
/// expected order, as far as they match, and gives whatever is ignored the expected bits.
void conform(std::span<const ComparedOutput> outputs);

/// True if an output that differs would pass with its elements in another order.
bool differs_only_in_order(const ComparedOutput& output);

}  // namespace vkbench
