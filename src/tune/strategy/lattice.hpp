#pragma once

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

#include "tune/tunable.hpp"

namespace vkbench::tune {

using Random = std::mt19937_64;

/// The standard's distributions are not used, since they differ from library to library.
inline std::size_t below(std::size_t limit, Random& random) { return random() % limit; }

/// One list of values, as a digit of a Point.
struct Dimension {
  std::uint32_t stride = 1;
  std::uint32_t values = 1;

  std::uint32_t digit(Point point) const { return point / stride % values; }
  Point with(Point point, std::uint32_t other) const {
    return point + (other - digit(point)) * stride;
  }
};

/// The combinations of one size.
struct Lattice {
  std::vector<Dimension> dimensions;  ///< Each has several values
  std::vector<Point> members;         ///< The points that are worth trying, in order; never empty

  bool contains(Point point) const { return std::ranges::binary_search(members, point); }
  Point any(Random& random) const { return members[below(members.size(), random)]; }
  /// The members that differ from `point` in that dimension alone.
  std::vector<Point> neighbours(Point point, const Dimension& along) const {
    std::vector<Point> found;
    for (std::uint32_t digit = 0; digit < along.values; ++digit)
      if (const Point other = along.with(point, digit); other != point && contains(other))
        found.push_back(other);
    return found;
  }
};

}  // namespace vkbench::tune
