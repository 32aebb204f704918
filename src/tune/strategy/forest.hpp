#pragma once

#include <optional>
#include <span>

#include "tune/strategy/lattice.hpp"

namespace vkbench::tune {

struct Observation {
  Point point;
  double cost;
};

/// Predicts a cost from those seen so far, by extremely randomised trees (Geurts, Ernst and
/// Wehenkel, 2006). They need no tuning, and cope with the cliffs that a kernel's settings have.
class Forest {
 public:
  struct Forecast {
    double cost;
    double doubt;  ///< The standard deviation between the trees
  };

  /// There is at least one dimension, and one observation.
  Forest(std::span<const Dimension> dimensions, std::vector<Observation> seen, Random& random);

  Forecast forecast(Point point) const;

 private:
  /// Lists often double at each step, so a sum of digits stands for a product of settings, such as
  /// a tile's area, and a difference for their ratio.
  struct Split {
    Dimension first{};
    Dimension second{};
    int sign = 0;  ///< The sign that the second's digit takes
    int limit = 0;

    int measure(Point point) const {
      return static_cast<int>(first.digit(point)) + sign * static_cast<int>(second.digit(point));
    }
    bool holds(Point point) const { return measure(point) <= limit; }
  };
  struct Node {
    double cost = 0;
    Split split{};
    std::size_t if_not = 0;  ///< 0 for a leaf. The node for yes is the next one
  };

  void grow(std::span<Observation> seen, Random& random);
  std::optional<Split> best_split(std::span<const Observation> seen, Random& random) const;

  std::vector<Dimension> dimensions_;
  std::vector<Node> nodes_;
  std::vector<std::size_t> roots_;
};

}  // namespace vkbench::tune
