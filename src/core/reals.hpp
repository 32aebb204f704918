#pragma once

#include <cstdint>
#include <cstring>
#include <span>

#include "vkbench/bench.hpp"

namespace vkbench {

/// A floating-point number of any of the three sizes.
struct Real {
  std::uint64_t bits = 0;
  std::uint32_t bytes = 4;

  static Real load(std::span<const std::byte> buffer, std::uint64_t at, std::uint32_t bytes) {
    Real real{0, bytes};
    if (bytes == 4)  // A fixed size needs no call
      std::memcpy(&real.bits, &buffer[at], 4);
    else
      std::memcpy(&real.bits, &buffer[at], bytes);
    return real;
  }
  void store(std::span<std::byte> buffer, std::uint64_t at) const {
    if (bytes == 4)
      std::memcpy(&buffer[at], &bits, 4);
    else
      std::memcpy(&buffer[at], &bits, bytes);
  }

  double value() const;
  /// Its place among the finite numbers of its size. Both zeros are at 0.
  std::int64_t rank() const;
  static Real of_rank(std::int64_t rank, std::uint32_t bytes);
};

/// The steps between two finite numbers.
std::uint64_t ulp_distance(Real one, Real other);

/// shaders/check_compare.comp must never pass what this does not.
bool is_close(const Tolerance& tolerance, Real expected, Real actual);

/// Such as "within 4 ULP"; empty if it is exact.
std::string tolerance_text(const Tolerance& tolerance);

/// Calls `visit(at, bytes)` for each real in the `size` bytes from `offset`, which must be a
/// multiple of 8. `at` counts from there.
template <class Visit>
void for_each_real(const RealMap& map, std::uint64_t offset, std::uint64_t size,
                   const Visit& visit) {
  std::uint64_t pair = offset / 2;
  std::size_t place =
      (pair - std::min<std::uint64_t>(pair, map.leading.size())) % map.repeated.size();
  for (std::uint64_t at = 0; at < size; at += 2, ++pair) {
    const std::uint32_t bytes =
        pair < map.leading.size() ? map.leading[pair] : map.repeated[place++];
    if (place == map.repeated.size()) place = 0;
    if (bytes != 0 && at + bytes <= size) visit(at, bytes);
  }
}

/// Overwrites each real of `actual` that is close enough with the expected one. Both spans are the
/// part of a buffer that starts at `offset`.
void forgive(const Tolerance& tolerance, const RealMap& map, std::uint64_t offset,
             std::span<const std::byte> expected, std::span<std::byte> actual);

}  // namespace vkbench
