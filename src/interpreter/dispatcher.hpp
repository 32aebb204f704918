#pragma once

#include <list>

#include "interpreter/execute/workgroup.hpp"
#include "interpreter/workgroup_order.hpp"

namespace vkbench::interpreter {

/// Runs a dispatch's workgroups one at a time. One that waits for others is set aside meanwhile.
class Dispatcher {
 public:
  /// The readings of the meter at which to stop.
  struct Limits {
    std::uint64_t usual;
    std::uint64_t for_first_two;
  };

  /// `launch` and `ran` must outlive this. Throws Unsupported if a workgroup takes too much memory.
  Dispatcher(const Launch& launch, WorkgroupOrder order, std::vector<bool>& ran);

  void run(Meter& meter, Limits limits);

  std::uint64_t finished() const { return finished_; }
  LoopRounds rounds() const { return rounds_; }
  /// The work that went into workgroups that were begun and not finished.
  std::uint64_t unfinished_work() const;
  /// Of those, the one that has done the most; or null.
  const Workgroup* longest_unfinished() const;

 private:
  using Workgroups = std::list<Workgroup>;

  /// False once the meter is spent.
  bool give_turn(Workgroups::iterator workgroup, Meter& meter);
  bool retry_waiting(Meter& meter);

  const Launch* launch_;
  WorkgroupOrder order_;
  std::vector<bool>* ran_;
  Workgroups begun_;
  Workgroups spare_;
  std::size_t most_begun_;  ///< What fits in memory
  std::size_t allowed_begun_ = 16;
  std::uint64_t finished_ = 0;
  LoopRounds rounds_;
};

}  // namespace vkbench::interpreter
