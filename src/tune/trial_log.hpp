#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tune/strategy/lattice.hpp"
#include "vkbench/result.hpp"

namespace vkbench::tune {

/// What became of one combination.
struct Trial {
  Point point = 0;
  Fate fate = Fate::timed;
  double ns = 0;  ///< If it was timed
  std::string reason{};
  std::optional<Point> differs_from{};  ///< A timed combination with another right answer

  void serialize(auto& archive) { archive(point, fate, ns, reason, differs_from); }
};

/// The trial of a case that has come to its end, and did not lose the device.
Trial trial_of(Point point, const Result& result);

/// The trials of one size, at a few dozen bytes each.
class TrialLog {
 public:
  struct Timed {
    double ns;
    Point point;

    auto operator<=>(const Timed&) const = default;
    void serialize(auto& archive) { archive(ns, point); }
  };
  struct Failures {
    std::uint64_t count = 0;
    Trial first;
    void serialize(auto& archive) { archive(count, first); }
  };

  /// A failure takes the place of an earlier time. Nothing takes the place of a failure.
  void add(const Trial& trial);

  std::size_t tried() const { return times_ns_.size(); }
  bool has(Point point) const { return times_ns_.contains(point); }
  /// The time of every point that was tried; empty for one that failed.
  const std::map<Point, std::optional<double>>& times_ns() const { return times_ns_; }
  const std::map<Fate, Failures>& failures() const { return failures_; }

  /// The fastest `count` points, in order, or as many as have a time.
  std::vector<Timed> fastest(std::size_t count) const;
  std::optional<Timed> best() const { return best_; }
  /// Two timed combinations whose right answers differ, or none. With two, nothing can be ranked.
  std::vector<Point> unrankable() const;
  /// Trials since the best time last fell by enough to matter.
  std::size_t since_gain() const { return tried() - tried_at_gain_; }

  void serialize(auto& archive) {
    archive(times_ns_, failures_, best_, differing_, gain_ns_, tried_at_gain_);
  }

 private:
  std::map<Point, std::optional<double>> times_ns_;
  std::map<Fate, Failures> failures_;
  std::optional<Timed> best_;
  std::vector<Point> differing_;
  std::optional<double> gain_ns_;
  std::size_t tried_at_gain_ = 0;
};

}  // namespace vkbench::tune
