#include "interpreter/memory/clocks.hpp"

#include <algorithm>

namespace vkbench::interpreter {
namespace {

constexpr std::array all_spaces{Space::shared, Space::buffer, Space::image};

/// The scopes that lie within `widest`, itself among them.
std::span<const Scope> scopes_within(Scope widest) {
  static constexpr std::array all{Scope::subgroup, Scope::workgroup, Scope::device};
  return std::span(all).first(static_cast<std::size_t>(widest) + 1);
}

bool orders(const Fence& fence, Space space) {
  return fence.spaces[static_cast<std::size_t>(space)];
}

void raise(Epoch& epoch, Epoch to) { epoch = std::max(epoch, to); }

}  // namespace

Clocks::Clocks(Timeline& timeline, Releases& releases, std::uint32_t lanes,
               std::uint32_t subgroup_size)
    : timeline_(&timeline),
      releases_(&releases),
      subgroup_size_(subgroup_size),
      clocks_(lanes),
      ordered_(lanes) {}

/// The last workgroup's epochs can stay, since they are all earlier than any of this one's.
void Clocks::start_workgroup(const Geometry& dispatch, std::uint64_t group) {
  turn_ = timeline_->begin_turn(dispatch, group, 0);
  settled_ = {turn_.start - 1, timeline_->settled(), timeline_->settled()};
  has_fenced_since_barrier_ = has_fenced_for_device_ = false;
  snapshot_.reset();
  knowledge_.clear();
  searches_.clear();
}

void Clocks::resume() { turn_ = timeline_->begin_turn(*turn_.dispatch, turn_.group, turn_.birth); }

Clocks::Relation Clocks::relation(Access earlier, Space space, Lane lane) {
  const Epoch epoch = earlier.epoch();
  const Epoch birth = epoch >= turn_.start ? turn_.birth : timeline_->turn_at(epoch).birth;
  Relation found{Scope::device, epoch <= timeline_->settled()};
  if (birth == turn_.birth) {
    const bool is_near = (earlier.lane() ^ lane) < subgroup_size_;
    const LaneClock& clock = clocks_[earlier.lane()];
    const ByScopeAndSpace<Epoch>& ordered = ordered_[earlier.lane()];
    found = {is_near ? Scope::subgroup : Scope::workgroup,
             earlier.lane() == lane || epoch <= ordered(Scope::workgroup, space) ||
                 (is_near && epoch <= ordered(Scope::subgroup, space)),
             epoch <= (is_near ? clock.met_subgroup : clock.met_workgroup)};
  }
  if (found.is_ordered || knowledge_.empty()) return found;
  const Releases::Id acquired = knowledge_[lane].acquired(found.distance, space);
  if (acquired == 0) return found;
  if (constexpr std::size_t most_kept = 64; searches_.size() > most_kept) searches_.clear();
  Releases::Search& search = searches_.try_emplace(acquired, acquired).first->second;
  found.is_ordered = releases_->reaches(search, earlier, birth, found.distance, space);
  return found;
}

void Clocks::fence_space(Lanes lanes, Scope scope, Space space) {
  for (const Scope each : scopes_within(scope))
    for (const Lane lane : lanes) clocks_[lane].fenced(each, space) = timeline_->now();
  if (lanes.size() == clocks_.size() || scope == Scope::subgroup) return;
  // A fence also covers what barriers have ordered before it.
  auto next = lanes.begin();
  for (std::size_t lane = 0; lane < clocks_.size(); ++lane) {
    while (next != lanes.end() && *next < lane - lane % subgroup_size_) ++next;
    Epoch covered = ordered_[lane](Scope::workgroup, space);
    if (next != lanes.end() && (*next ^ lane) < subgroup_size_)
      raise(covered, ordered_[lane](Scope::subgroup, space));
    for (const Scope each : scopes_within(scope)) raise(clocks_[lane].fenced(each, space), covered);
  }
}

void Clocks::release(Lanes lanes, const Fence& fence) {
  if (!fence.releases) return;
  for (const Space space : all_spaces) {
    if (!orders(fence, space)) continue;
    fence_space(lanes, fence.scope, space);
    has_fenced_since_barrier_ = true;
    has_fenced_for_device_ |= fence.scope == Scope::device && space != Space::shared;
  }
  snapshot_.reset();
  timeline_->tick();
}

void Clocks::acquire(Lanes lanes, const Fence& fence) {
  if (!fence.acquires || knowledge_.empty()) return;
  for (const Space space : all_spaces)
    for (const Scope scope : scopes_within(fence.scope))
      for (const Lane lane : lanes)
        if (orders(fence, space)) knowledge_[lane].acquired(scope, space) = knowledge_[lane].seen;
}

/// The lanes must be those of one subgroup, or the whole workgroup.
void Clocks::share_knowledge(Lanes lanes) {
  Knowledge all;
  Knowledge last;
  const auto add = [&](Releases::Id& sum, Releases::Id id, Releases::Id previous) {
    if (id != previous) sum = releases_->join(sum, id, timeline_->now());
  };
  for (const Lane lane : lanes) {
    const Knowledge& own = knowledge_[lane];
    add(all.seen, own.seen, last.seen);
    for (std::size_t at = 0; at < own.acquired.values.size(); ++at)
      add(all.acquired.values[at], own.acquired.values[at], last.acquired.values[at]);
    last = own;
  }
  for (const Lane lane : lanes) knowledge_[lane] = all;
}

void Clocks::meet(Lanes lanes, Scope scope) {
  const Epoch now = timeline_->now();
  Epoch shared_settled = now;
  for (const Lane lane : lanes) {
    LaneClock& clock = clocks_[lane];
    std::copy_n(clock.fenced.values.begin(), 3 * scopes_within(scope).size(),
                ordered_[lane].values.begin());
    clock.met_subgroup = now;
    if (scope != Scope::subgroup) clock.met_workgroup = now;
    shared_settled = std::min(shared_settled, clock.fenced(Scope::workgroup, Space::shared));
  }
  if (scope != Scope::subgroup) {
    raise(settled_[static_cast<std::size_t>(Space::shared)], shared_settled);
    met_ = now;
  }
  for (Lanes rest = lanes; !knowledge_.empty() && !rest.empty();) {
    const auto end = std::ranges::find_if(rest, [&](Lane lane) {
      return scope == Scope::subgroup && (lane ^ rest.front()) >= subgroup_size_;
    });
    share_knowledge({rest.begin(), end});
    rest = {end, rest.end()};
  }
  snapshot_.reset();
  timeline_->tick();
}

void Clocks::barrier(Lanes lanes, const ops::Barrier& barrier) {
  const bool had_fenced = has_fenced_since_barrier_;
  release(lanes, barrier.fence);
  if (const std::optional<Scope> scope = barrier.execution) {
    meet(lanes, *scope);
    // An atomic has nothing to pass on within a scope that has just met.
    if (*scope != Scope::subgroup || barrier.fence.scope == Scope::subgroup)
      has_fenced_since_barrier_ = had_fenced && *scope == Scope::subgroup;
  }
  acquire(lanes, barrier.fence);
}

void Clocks::observe(Lane lane, Releases::Id seen) {
  if (seen == 0) return;
  knowledge_.resize(clocks_.size());
  Knowledge& own = knowledge_[lane];
  if (std::exchange(own.last_seen, seen) != seen)
    own.seen = releases_->join(own.seen, seen, timeline_->now());
}

Releases::Id Clocks::publish(Access atomic, Space space, Releases::Id earlier) {
  if (!has_fenced_since_barrier_ && (!has_fenced_for_device_ || space == Space::shared))
    return earlier;
  if (!snapshot_) snapshot_ = releases_->snapshot(turn_.birth, clocks_, subgroup_size_);
  if (!knowledge_.empty())
    earlier = releases_->join(earlier, std::ranges::max(knowledge_[atomic.lane()].acquired.values),
                              timeline_->now());
  return releases_->add(atomic, *snapshot_, earlier);
}

}  // namespace vkbench::interpreter
