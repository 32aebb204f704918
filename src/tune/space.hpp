#pragma once

#include <functional>

#include "manifest/plan/combinations.hpp"
#include "tune/strategy/lattice.hpp"

namespace vkbench::tune {

/// The combinations of a manifest that meet `where`, size by size.
class Space {
 public:
  /// A list of values to choose from.
  struct Choice {
    manifest::Sweep::List list;
    Dimension dimension;
  };

  /// Throws UsageError.
  explicit Space(manifest::Manifest manifest);
  Space(const Space&) = delete;
  Space& operator=(const Space&) = delete;
  ~Space() = default;

  const manifest::Manifest& manifest() const { return manifest_; }
  const std::vector<Choice>& choices() const { return choices_; }
  /// Never empty.
  const std::vector<Lattice>& sizes() const { return sizes_; }
  /// Its index among the sizes; empty if the point is in none.
  std::optional<std::size_t> size_of(Point point) const;
  /// The same settings at another size, though `where` may leave them out there.
  Point moved_to(std::size_t size, Point point) const;
  manifest::Combination at(Point member) const;

  /// A few members, each followed by its neighbours in every dimension, until there are `count`.
  std::vector<Point> sample(std::size_t count) const;

 private:
  std::vector<Point> find_members() const;

  manifest::Manifest manifest_;
  manifest::Sweep sweep_;
  std::vector<Choice> choices_;
  std::uint32_t points_to_a_size_ = 1;
  std::vector<Lattice> sizes_;
};

}  // namespace vkbench::tune
