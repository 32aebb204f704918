#pragma once

#include <set>

#include "tune/strategy/forest.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

/// True once trying more is unlikely to pay. A small lattice is always tried whole.
bool has_converged(const Lattice& lattice, const TrialLog& log);

/// Chooses what to try next: at first by chance, and then mostly by what a Forest expects.
class Strategy {
 public:
  /// The `openers` go first. `lattice` and `log` must outlive it.
  Strategy(const Lattice& lattice, const TrialLog& log, std::vector<Point> openers,
           std::uint64_t seed);

  /// A point that is not in the log, and has not been given before; empty if there is none.
  std::optional<Point> next();

 private:
  bool is_fresh(Point point) const;
  std::optional<Point> take_fresh(std::vector<Point>& points) const;
  std::vector<Observation> observations();
  std::vector<Point> candidates();
  void refresh_promising();

  const Lattice* lattice_;
  const TrialLog* log_;
  Random random_;
  // Each of these three is taken from its end.
  std::vector<Point> openers_;
  std::vector<Point> shuffled_;
  std::vector<Point> promising_;
  std::set<Point> awaited_;
  std::size_t refresh_at_;  ///< The count of trials at which the forest is grown again
};

}  // namespace vkbench::tune
