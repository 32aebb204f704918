#pragma once

#include <span>
#include <string>

#include "data/reals.hpp"

namespace vkbench {

/// How far a real is from the right one, in each of a tolerance's measures. All are infinite if no
/// tolerance would pass it.
struct Deviation {
  double ulp = 0;
  double absolute = 0;
  double relative = 0;

  static Deviation between(Real expected, Real actual);
  /// The share that this deviation uses of the most lenient bound; over 1 if it passes none.
  double share_of(const Tolerance& tolerance) const;
};

/// True if `actual` is within the tolerance, of which an integer has only the absolute bound.
/// shaders/check_compare.comp must never pass more.
bool is_close(const Tolerance& tolerance, Real expected, Real actual);

// In the next two functions, both spans are the part of a buffer that starts at `offset`.

/// Overwrites each real of `actual` that is close enough with the expected one.
void forgive(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
             std::span<const std::byte> expected, std::span<std::byte> actual);
/// The greatest share of the tolerance that any real takes.
double tolerance_used(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
                      std::span<const std::byte> expected, std::span<const std::byte> actual);

/// The tolerance in words, such as "within 4 ULP"; empty if it is exact.
std::string tolerance_text(const Tolerance& tolerance);
/// A phrase such as "within 4 ULP, and the worst value uses 50% of that margin".
std::string margin_text(const std::string& bounds, double share_used);

}  // namespace vkbench
