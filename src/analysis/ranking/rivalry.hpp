#pragma once

#include <map>

#include "analysis/ranking/ranking.hpp"

namespace vkbench::analysis {

/// Ranks each row of a table among its rivals: those that do the same job on the same processor.
/// A transfer or a ceiling has none, and the offload verdict sets the processors side by side.
class Rivalry {
 public:
  /// The rows share a probe and a label, and must outlive this.
  explicit Rivalry(std::span<const Result* const> rows);

  /// True if no row has a rival.
  bool empty() const { return ranks_.empty(); }
  bool is_best(const Result& row) const { return ranks_.contains(&row) && ranks_.at(&row).is_best; }
  /// The row's time over its best rival's. Empty if it has no rival.
  std::optional<double> times_slower(const Result& row) const;

 private:
  struct Rank {
    bool is_best;
    double times_slower;
  };
  std::map<const Result*, Rank> ranks_;
};

}  // namespace vkbench::analysis
