#pragma once

#include "interpreter/execute/group.hpp"
#include "interpreter/execute/meter.hpp"

namespace vkbench::interpreter {

/// The most rounds of loops that any one subgroup has made, in all.
struct LoopRounds {
  std::uint64_t least = 0;  ///< If a compiler unrolls every short loop that it can
  std::uint64_t most = 0;   ///< If it unrolls none, and counts the test that ends each
};

/// Runs one workgroup after another of a dispatch. Each op is carried out for all the invocations
/// that have reached it, and those that are furthest behind go first.
class Workgroup {
 public:
  enum class State : std::uint8_t { running, waiting, stopped, finished };

  /// `launch` must outlive this. `ran` has an entry for each op, and is set for each block that
  /// runs.
  Workgroup(const Launch& launch, std::vector<bool>& ran);

  void start(std::uint64_t number);
  /// Runs until the end, until the meter is spent, or until all that is left waits for others.
  State run(Meter& meter);

  std::uint64_t number() const { return number_; }
  std::uint64_t work() const { return work_; }
  LoopRounds rounds() const;
  /// The loop that it was last in, as an access by its first invocation there.
  Access last_loop() const { return last_loop_; }

 private:
  enum class Hold : std::uint8_t { none, asleep, at_barrier, done };

  void set_built_in(SpvBuiltIn which, const Rows& rows);
  void step(const Op& op, Meter& meter);
  void step_guarded(const Op& op, Meter& meter);
  void branch(const Op& op, const ops::Branch& branch, Meter& meter);
  void count_round(const ops::Branch& branch, Pc target);
  void barrier(const Op& op, const ops::Barrier& barrier);
  void pass_barrier(const Op& op);
  void stop(const Op& op, const ops::Stop& stop);
  void hold_active(Hold hold);
  void put_active_subgroups_to_sleep();
  /// Makes the lanes that are furthest behind the active ones. False if every lane is held.
  bool activate(Hold among);
  void reschedule();

  const Code* code_;
  Group group_;
  std::vector<bool>* ran_;
  std::vector<Lane> all_lanes_;
  std::vector<Pc> pcs_;  ///< Where each lane is that is not active
  std::vector<Hold> holds_;
  Pc pc_ = 0;
  Pc next_pc_ = 0;  ///< The least of those, among lanes that are not held
  State state_ = State::finished;
  bool is_in_step_ = true;  ///< No subgroup has slept since the last barrier
  bool has_started_ = false;
  bool is_past_loop_limit_ = false;
  std::uint64_t number_ = 0;
  std::uint64_t work_ = 0;
  std::vector<std::uint32_t> trips_;  ///< For each loop's first op, the rounds since it was entered
  std::vector<LoopRounds> rounds_;    ///< For each subgroup
  Access last_loop_;
};

}  // namespace vkbench::interpreter
