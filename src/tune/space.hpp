#pragma once

#include "tune/strategy/lattice.hpp"

namespace vkbench::tune {

/// A Tunable's combinations, size by size.
class Space {
 public:
  /// A setting with several values to choose from.
  struct Choice {
    Axis axis;
    Dimension dimension;
  };

  /// `points` are the tunable's own, which may be slow to find.
  Space(const Tunable& tunable, const std::vector<Point>& points);

  const std::vector<Choice>& choices() const { return choices_; }
  /// The combinations of each size. There is at least one size.
  const std::vector<Lattice>& sizes() const { return sizes_; }
  /// The index of the size that has this point, or empty if none has.
  std::optional<std::size_t> size_of(Point point) const;
  /// The same settings at another size, though they may not be worth trying there.
  Point moved_to(std::size_t size, Point point) const;

  /// A few members, each followed by its neighbours in every dimension, until there are `count`.
  std::vector<Point> sample(std::size_t count) const;

 private:
  std::vector<Choice> choices_;
  std::uint32_t points_to_a_size_ = 1;
  std::vector<Lattice> sizes_;
};

}  // namespace vkbench::tune
