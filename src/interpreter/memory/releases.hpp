#pragma once

#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "interpreter/memory/timeline.hpp"

namespace vkbench::interpreter {

/// A value for each Scope and each Space.
template <class T>
struct ByScopeAndSpace {
  T& operator()(Scope scope, Space space) { return values[index(scope, space)]; }
  const T& operator()(Scope scope, Space space) const { return values[index(scope, space)]; }
  static std::size_t index(Scope scope, Space space) {
    return 3 * static_cast<std::size_t>(scope) + static_cast<std::size_t>(space);
  }
  bool operator==(const ByScopeAndSpace&) const = default;

  std::array<T, 9> values{};
};

/// How far an invocation's accesses have been made fit to pass on.
struct LaneClock {
  ByScopeAndSpace<Epoch> fenced;  ///< The last epoch that a release fence covers
  Epoch met_subgroup = 0;         ///< The last control barrier of either scope
  Epoch met_workgroup = 0;

  bool operator==(const LaneClock&) const = default;
};

/// The atomics that have released something since the last barrier between dispatches, as a graph.
/// Acquiring one then takes constant time, where a vector clock would take a step a workgroup.
class Releases {
 public:
  /// A node, which stands for its own release and for all that it can reach. 0 is none.
  using Id = std::uint32_t;
  using SnapshotId = std::uint32_t;

  /// A walk back from one node, which goes no further than it has had to.
  struct Search {
    explicit Search(Id from) { frontier.push(from); }

    std::priority_queue<Id> frontier;
    std::unordered_set<Id> seen;
    std::unordered_map<Epoch, std::vector<Id>> by_workgroup;
  };

  void clear();
  SnapshotId snapshot(Epoch birth, std::span<const LaneClock> clocks, std::uint32_t subgroup_size);
  /// `atomic` releases what its workgroup's clocks say, and passes on `earlier`.
  Id add(Access atomic, SnapshotId clocks, Id earlier);
  Id join(Id one, Id other, Epoch now);
  /// True if the search reaches a release of `access`, which the workgroup `birth` made.
  bool reaches(Search& search, Access access, Epoch birth, Scope scope, Space space) const;

 private:
  static constexpr SnapshotId no_snapshot = UINT32_MAX;

  struct Snapshot {
    Epoch birth;
    std::uint32_t subgroup_size;
    std::vector<std::pair<Lane, LaneClock>> runs;  ///< Each lasts until the next one's lane
  };
  struct Node {
    Access atomic{};
    SnapshotId snapshot = no_snapshot;
    std::array<Id, 2> earlier{};
  };

  bool covers(const Node& node, Access access, Scope scope, Space space) const;

  std::vector<Node> nodes_{1};
  std::vector<Snapshot> snapshots_;
};

}  // namespace vkbench::interpreter
