#include "interpreter/memory/releases.hpp"

#include <algorithm>

namespace vkbench::interpreter {

void Releases::clear() {
  nodes_.resize(1);
  snapshots_.clear();
}

Releases::SnapshotId Releases::snapshot(Epoch birth, std::span<const LaneClock> clocks,
                                        std::uint32_t subgroup_size) {
  Snapshot& added = snapshots_.emplace_back(Snapshot{birth, subgroup_size, {}});
  for (std::size_t lane = 0; lane < clocks.size(); ++lane)
    if (lane == 0 || clocks[lane] != clocks[lane - 1])
      added.runs.emplace_back(static_cast<Lane>(lane), clocks[lane]);
  return static_cast<SnapshotId>(snapshots_.size() - 1);
}

Releases::Id Releases::add(Access atomic, SnapshotId clocks, Id earlier) {
  nodes_.push_back({atomic, clocks, {earlier, 0}});
  return static_cast<Id>(nodes_.size() - 1);
}

Releases::Id Releases::join(Id one, Id other, Epoch now) {
  const auto [older, newer] = std::minmax(one, other);
  if (older == 0 || older == newer || std::ranges::count(nodes_[newer].earlier, older) > 0)
    return newer;
  nodes_.push_back({{now, 0, 0}, no_snapshot, {one, other}});
  return static_cast<Id>(nodes_.size() - 1);
}

bool Releases::covers(const Node& node, Access access, Scope scope, Space space) const {
  if (node.atomic == access) return true;
  const Snapshot& snapshot = snapshots_[node.snapshot];
  const auto after = std::ranges::upper_bound(snapshot.runs, access.lane(), {},
                                              &std::pair<Lane, LaneClock>::first);
  const LaneClock& clock = std::prev(after)->second;
  // Another invocation's access is passed on only if a barrier lies between it and the atomic.
  const Lane lane = node.atomic.lane();
  const Epoch met =
      (lane ^ access.lane()) < snapshot.subgroup_size ? clock.met_subgroup : clock.met_workgroup;
  return access.epoch() <= clock.fenced(scope, space) &&
         (lane == access.lane() || access.epoch() <= met);
}

bool Releases::reaches(Search& search, Access access, Epoch birth, Scope scope, Space space) const {
  const auto is_cover = [&](Id id) { return covers(nodes_[id], access, scope, space); };
  if (std::ranges::any_of(search.by_workgroup[birth], is_cover)) return true;
  // Nodes are numbered in order of time, and none can release what came after it.
  while (!search.frontier.empty() &&
         nodes_[search.frontier.top()].atomic.epoch() >= access.epoch()) {
    const Id id = search.frontier.top();
    search.frontier.pop();
    const Node& node = nodes_[id];
    for (const Id earlier : node.earlier)
      if (earlier != 0 && search.seen.insert(earlier).second) search.frontier.push(earlier);
    if (node.snapshot == no_snapshot) continue;
    search.by_workgroup[snapshots_[node.snapshot].birth].push_back(id);
    if (snapshots_[node.snapshot].birth == birth && is_cover(id)) return true;
  }
  return false;
}

}  // namespace vkbench::interpreter
