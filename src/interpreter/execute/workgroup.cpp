#include "interpreter/execute/workgroup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/overloaded.hpp"

namespace vkbench::interpreter {
namespace {

constexpr Pc nowhere = UINT32_MAX;
constexpr std::uint64_t cost_of_an_op = 14;
/// Mesa unrolls no loop that has more rounds than this.
constexpr std::uint32_t most_unrolled = 32;
/// A loop lets others run this often, in case it waits for them by a plain read.
constexpr std::uint32_t rounds_in_a_turn = 1 << 17;

/// One word of the mask of the lanes under `count`.
std::uint64_t lanes_below(std::uint64_t count, std::size_t word) {
  return low_bits(std::clamp<std::uint64_t>(count, 32 * word, 32 * word + 32) - 32 * word);
}

Pc target_of(const ops::Branch& branch, std::uint64_t selector) {
  for (const auto& [value, target] : branch.cases)
    if (value == selector) return target;
  return branch.otherwise;
}

}  // namespace

Workgroup::Workgroup(const Launch& launch, std::vector<bool>& ran)
    : code_(launch.code),
      group_(launch),
      ran_(&ran),
      all_lanes_(code_->lanes()),
      pcs_(code_->lanes()),
      holds_(code_->lanes()),
      trips_(code_->ops.size()) {
  std::iota(all_lanes_.begin(), all_lanes_.end(), Lane{0});
  for (const auto& [which, rows] : code_->built_ins) set_built_in(which, rows);
}

void Workgroup::set_built_in(SpvBuiltIn which, const Rows& rows) {
  const Geometry& geometry = group_.launch->geometry;
  const Extent group = position_in(geometry.grid, number_);
  const std::uint64_t size = code_->subgroup_size;
  const auto value = [&](Lane lane, const Extent& local, std::size_t at) -> std::uint64_t {
    const auto below = [&](std::uint64_t past) { return lanes_below(lane % size + past, at); };
    switch (which) {
      case SpvBuiltInNumWorkgroups: return geometry.grid[at];
      case SpvBuiltInWorkgroupSize: return geometry.workgroup[at];
      case SpvBuiltInWorkgroupId: return group[at];
      case SpvBuiltInLocalInvocationId: return local[at];
      case SpvBuiltInGlobalInvocationId:
        return (group[at] * geometry.workgroup[at] + local[at]) & low_bits(32);
      case SpvBuiltInLocalInvocationIndex: return lane;
      case SpvBuiltInSubgroupSize: return size;
      case SpvBuiltInNumSubgroups: return ceil_div(code_->lanes(), size);
      case SpvBuiltInSubgroupId: return lane / size;
      case SpvBuiltInSubgroupLocalInvocationId: return lane % size;
      case SpvBuiltInSubgroupEqMask: return below(1) ^ below(0);
      case SpvBuiltInSubgroupGeMask: return lanes_below(size, at) ^ below(0);
      case SpvBuiltInSubgroupGtMask: return lanes_below(size, at) ^ below(1);
      case SpvBuiltInSubgroupLeMask: return below(1);
      case SpvBuiltInSubgroupLtMask: return below(0);
      default: return 0;
    }
  };
  Extent local{};
  for (const Lane lane : all_lanes_) {
    for (std::size_t at = 0; at < rows.size(); ++at)
      group_.registers[rows[at]][lane] = value(lane, local, at);
    for (std::size_t axis = 0; axis < 3 && ++local[axis] == geometry.workgroup[axis]; ++axis)
      local[axis] = 0;
  }
}

void Workgroup::start(std::uint64_t number) {
  number_ = number;
  for (const auto& [which, rows] : code_->built_ins)
    if (which == SpvBuiltInWorkgroupId || which == SpvBuiltInGlobalInvocationId)
      set_built_in(which, rows);
  group_.shared->forget();
  for (const SharedVariable& variable : code_->shared)
    if (variable.is_zeroed) group_.shared->write(variable.offset, Bytes(variable.bytes));
  group_.clocks.start_workgroup(group_.launch->geometry, number);
  group_.same_value_writes.clear();
  group_.polls.clear();
  group_.may_be_waiting = group_.is_waiting = false;
  std::ranges::fill(pcs_, 0);
  std::ranges::fill(holds_, Hold::none);
  rounds_.assign(ceil_div(code_->lanes(), code_->subgroup_size), {});
  is_in_step_ = true;
  has_started_ = false;
  work_ = 0;
  last_loop_ = {};
}

Workgroup::State Workgroup::run(Meter& meter) {
  const std::uint64_t before = meter.spent();
  meter.add(12 * code_->lanes() + code_->shared_bytes / 8);
  if (std::exchange(has_started_, true)) group_.clocks.resume();
  std::ranges::replace(holds_, Hold::asleep, Hold::none);
  state_ = State::running;
  reschedule();
  while (state_ == State::running) {
    const Op& op = code_->ops[pc_++];
    op.guards.empty() ? step(op, meter) : step_guarded(op, meter);
  }
  work_ += meter.spent() - before;
  return state_;
}

void Workgroup::step(const Op& op, Meter& meter) {
  meter.add(cost_of_an_op + op.cost * group_.active.size());
  if (const auto* arithmetic = std::get_if<Arithmetic>(&op.action))
    return execute(group_, op, *arithmetic);
  if (const auto* copy = std::get_if<ops::Copy>(&op.action)) return execute(group_, op, *copy);
  std::visit(Overloaded{[&](const ops::Branch& action) { branch(op, action, meter); },
                        [&](const ops::Barrier& action) { barrier(op, action); },
                        [&](const ops::Stop& action) { stop(op, action); },
                        [&](const auto& action) { execute(group_, op, action); }},
             op.action);
}

void Workgroup::step_guarded(const Op& op, Meter& meter) {
  const std::vector<Lane> all = group_.active;
  const auto guards = std::span(op.in).last(op.guards.size());
  std::erase_if(group_.active, [&](Lane lane) {
    for (std::size_t at = 0; at < guards.size(); ++at) {
      if ((group_.registers[guards[at]][lane] != 0) == op.guards[at]) continue;
      for (const Row row : op.out) group_.registers.set(row, lane, {});
      return true;
    }
    return false;
  });
  if (!group_.active.empty()) step(op, meter);
  group_.active = all;
}

void Workgroup::branch(const Op& op, const ops::Branch& branch, Meter& meter) {
  const Pc here = pc_ - 1;
  Pc least = branch.otherwise;
  bool is_uniform = true;
  if (!op.in.empty()) {
    group_.require_defined(op.in[0], DefectLog::Sink::branch, op);
    const std::uint64_t* selectors = group_.registers[op.in[0]];
    const std::uint64_t first = selectors[group_.active.front()];
    least = target_of(branch, first);
    is_uniform =
        std::ranges::all_of(group_.active, [&](Lane lane) { return selectors[lane] == first; });
    for (const Lane lane : is_uniform ? Lanes() : Lanes(group_.active))
      least = std::min(least, pcs_[lane] = target_of(branch, selectors[lane]));
  }
  const bool goes_back = least <= here;
  if (goes_back) count_round(branch, least);
  const bool gives_way = goes_back && (std::exchange(group_.is_waiting, false) ||
                                       trips_[least] % rounds_in_a_turn == 0);
  if (is_uniform && least < next_pc_ && !gives_way) {
    (*ran_)[pc_ = least] = true;
  } else {
    if (is_uniform)
      for (const Lane lane : group_.active) pcs_[lane] = least;
    if (gives_way) put_active_subgroups_to_sleep();
    meter.add(code_->lanes());
    reschedule();
  }
  if (!goes_back) trips_[least] = 0;
  if (goes_back && (is_past_loop_limit_ || meter.is_spent())) state_ = State::stopped;
}

void Workgroup::count_round(const ops::Branch& branch, Pc target) {
  const std::uint32_t trips = ++trips_[target];
  std::uint64_t sure = 1;
  if (branch.ends_fixed_loop && trips <= most_unrolled + 1)
    sure = trips > most_unrolled ? trips : 0;
  // How long a wait lasts here says nothing of how long it does on a device.
  if (std::exchange(group_.may_be_waiting, false)) sure = 0;
  const std::uint32_t size = code_->subgroup_size;
  for (auto lane = group_.active.begin(); lane != group_.active.end();
       lane = std::lower_bound(lane, group_.active.end(), (*lane / size + 1) * size)) {
    LoopRounds& rounds = rounds_[*lane / size];
    rounds.least += sure;
    rounds.most += trips == 1 ? 2 : 1;
    is_past_loop_limit_ |= group_.launch->loop_limit && rounds.least > *group_.launch->loop_limit;
  }
  last_loop_ = group_.access(group_.active.front(), code_->ops[target]);
}

LoopRounds Workgroup::rounds() const {
  return {std::ranges::max(rounds_, {}, &LoopRounds::least).least,
          std::ranges::max(rounds_, {}, &LoopRounds::most).most};
}

void Workgroup::barrier(const Op& op, const ops::Barrier& barrier) {
  if (!barrier.execution || barrier.execution == Scope::subgroup)
    return group_.clocks.barrier(group_.active, barrier);
  if (is_in_step_ || group_.active.size() == all_lanes_.size()) return pass_barrier(op);
  for (const Lane lane : group_.active) pcs_[lane] = pc_;
  hold_active(Hold::at_barrier);
}

/// A divergent barrier orders the whole workgroup all the same, so that no races follow from it.
void Workgroup::pass_barrier(const Op& op) {
  const std::vector<Lane>& active = group_.active;
  if (active.size() < all_lanes_.size()) {
    group_.log->add(DefectKind::divergent_barrier, op, [&] {
      const Lane absent = *std::ranges::mismatch(all_lanes_, active).in1;
      return fmt::format(
          "Only {} of {} invocations reach this barrier, and {} is not among them. Move the "
          "barrier "
          "out of the branch or the loop, or return only after it",
          active.size(), all_lanes_.size(), group_.log->who(group_.access(absent, op)));
    });
  } else {
    is_in_step_ = true;
  }
  group_.clocks.barrier(all_lanes_, std::get<ops::Barrier>(op.action));
}

void Workgroup::stop(const Op& op, const ops::Stop& stop) {
  if (stop.is_unreachable)
    group_.log->add(DefectKind::undefined_operation, op, [&] {
      return fmt::format("{} reaches OpUnreachable. Return a value on every path",
                         group_.log->who(group_.access(group_.active.front(), op), true));
    });
  hold_active(Hold::done);
}

void Workgroup::hold_active(Hold hold) {
  for (const Lane lane : group_.active) holds_[lane] = hold;
  reschedule();
}

/// Whole subgroups sleep, so that their lanes still reconverge.
void Workgroup::put_active_subgroups_to_sleep() {
  const std::uint32_t size = code_->subgroup_size;
  std::vector<bool> sleeps(rounds_.size());
  for (const Lane lane : group_.active) sleeps[lane / size] = true;
  for (const Lane lane : all_lanes_)
    if (sleeps[lane / size] && holds_[lane] == Hold::none) holds_[lane] = Hold::asleep;
  is_in_step_ = is_in_step_ && std::ranges::count(holds_, Hold::none) == 0;
}

bool Workgroup::activate(Hold among) {
  Pc least = nowhere;
  for (const Lane lane : all_lanes_)
    if (holds_[lane] == among) least = std::min(least, pcs_[lane]);
  if (least == nowhere) return false;
  group_.active.clear();
  next_pc_ = nowhere;
  for (const Lane lane : all_lanes_) {
    if (holds_[lane] != among) continue;
    if (pcs_[lane] == least)
      group_.active.push_back(lane);
    else
      next_pc_ = std::min(next_pc_, pcs_[lane]);
  }
  (*ran_)[pc_ = least] = true;
  return true;
}

void Workgroup::reschedule() {
  if (activate(Hold::none)) return;
  if (std::ranges::count(holds_, Hold::asleep) > 0) {
    state_ = State::waiting;
  } else if (activate(Hold::at_barrier)) {
    for (const Lane lane : group_.active) holds_[lane] = Hold::none;
    next_pc_ = nowhere;
    pass_barrier(code_->ops[pc_ - 1]);
  } else {
    state_ = State::finished;
  }
}

}  // namespace vkbench::interpreter
