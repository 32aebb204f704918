#pragma once

#include <map>

#include "interpreter/memory/releases.hpp"

namespace vkbench::interpreter {

/// Happens-before, as the invocations of one workgroup know it.
/// docs/reference/undefined-behaviour.md gives the rules.
class Clocks {
 public:
  /// How an earlier access stands to what an invocation does now.
  struct Relation {
    Scope distance;  ///< The narrowest scope that holds both invocations
    bool is_ordered;
    bool lacks_only_fence = false;  ///< A control barrier lies between them
  };

  /// `timeline` and `releases` must outlive this.
  Clocks(Timeline& timeline, Releases& releases, std::uint32_t lanes, std::uint32_t subgroup_size);

  void start_workgroup(const Geometry& dispatch, std::uint64_t group);
  void resume();

  Access access(std::size_t lane, OpId op) const { return {timeline_->now(), lane, op}; }
  /// A quick test, which most accesses that are ordered pass.
  bool is_surely_ordered(Access earlier, Space space, std::size_t lane) const {
    return earlier.epoch() <= settled_[static_cast<std::size_t>(space)] ||
           (earlier.lane() == lane && earlier.epoch() >= turn_.start);
  }
  Relation relation(Access earlier, Space space, Lane lane);
  /// Ranks accesses by how long they are likely to stay unordered with this lane's.
  std::uint32_t remoteness(Access earlier, Space space, std::size_t lane) const {
    if (earlier.epoch() <= settled_[static_cast<std::size_t>(space)]) return 0;
    if (earlier.epoch() < turn_.start) return UINT32_MAX;
    return earlier.epoch() <= met_ ? 1 : 2 + static_cast<std::uint32_t>(earlier.lane() ^ lane);
  }

  void barrier(Lanes lanes, const ops::Barrier& barrier);
  /// The two halves of an atomic's own fence, which go before it and after it.
  void release(Lanes lanes, const Fence& fence);
  void acquire(Lanes lanes, const Fence& fence);
  /// Notes that an atomic has read what `seen` released.
  void observe(Lane lane, Releases::Id seen);
  /// What an atomic that writes leaves at its location, which had `earlier`.
  Releases::Id publish(Access atomic, Space space, Releases::Id earlier);

 private:
  struct Knowledge {
    Releases::Id last_seen = 0;
    Releases::Id seen = 0;  ///< All that its atomics have read
    ByScopeAndSpace<Releases::Id> acquired;
  };

  void fence_space(Lanes lanes, Scope scope, Space space);
  void meet(Lanes lanes, Scope scope);
  void share_knowledge(Lanes lanes);

  Timeline* timeline_;
  Releases* releases_;
  std::uint32_t subgroup_size_;
  Timeline::Turn turn_{};
  std::vector<LaneClock> clocks_;
  std::vector<ByScopeAndSpace<Epoch>> ordered_;  ///< Each lane's accesses, before all in a scope
  std::array<Epoch, 3> settled_{};               ///< By Space: any access, before every lane
  Epoch met_ = 0;                                ///< The last barrier of the whole workgroup
  bool has_fenced_since_barrier_ = false;
  bool has_fenced_for_device_ = false;
  std::optional<Releases::SnapshotId> snapshot_;  ///< Empty if the clocks have changed since
  std::vector<Knowledge> knowledge_;              ///< Empty until an atomic reads a release
  std::map<Releases::Id, Releases::Search> searches_;
};

}  // namespace vkbench::interpreter
