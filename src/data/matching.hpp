#pragma once

#include <span>
#include <vector>

#include "data/reals.hpp"

// Pairs each expected element with an actual one that passes for it, whatever their order.
namespace vkbench {

/// One buffer's part of every element.
struct ElementArray {
  struct NearValue {
    std::uint64_t offset;
    RealFormat format;
  };

  std::span<const std::byte> expected;
  std::span<const std::byte> actual;
  Bytes exact;  ///< As long as an element: a mask of the bits that must be equal
  Tolerance tolerance{};
  std::vector<NearValue> near{};  ///< The values that need only be within the tolerance
};

struct Matching {
  std::vector<std::uint32_t> sources;    ///< For each expected element, an actual one of its own
  std::vector<std::uint32_t> unmatched;  ///< The expected ones whose source does not pass for them
};

/// Matches the first `count` elements, each of which has a part in every one of `arrays`.
Matching match_elements(std::span<const ElementArray> arrays, std::uint64_t count);

/// False if a checksum shows that they cannot all be matched. It is many times quicker.
bool may_match(std::span<const ElementArray> arrays, std::uint64_t count);

}  // namespace vkbench
