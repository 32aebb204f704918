#pragma once

#include <string>
#include <vector>

#include "interpreter/code/code.hpp"

namespace vkbench::interpreter {

/// Logical time. It moves on at each fence and barrier, and whenever another workgroup runs.
using Epoch = std::uint32_t;

/// Who touched some memory, with which op, and when. All zeros stand for nobody.
class Access {
 public:
  Access() = default;
  Access(Epoch epoch, std::size_t lane, OpId op)
      : epoch_(epoch), lane_and_op_(op << lane_bits | static_cast<std::uint32_t>(lane)) {}

  Epoch epoch() const { return epoch_; }
  Lane lane() const { return static_cast<Lane>(lane_and_op_ & low_bits(lane_bits)); }
  OpId op() const { return lane_and_op_ >> lane_bits; }
  bool operator==(const Access&) const = default;

 private:
  Epoch epoch_ = 0;
  std::uint32_t lane_and_op_ = 0;
};

/// The shape of a dispatch.
struct Geometry {
  Extent grid;
  Extent workgroup;
  std::size_t number = 0;  ///< Counted from 1; 0 if it is the only one
};

/// A number's place in a box, with x changing fastest.
inline Extent position_in(const Extent& box, std::uint64_t number) {
  return {number % box[0], number / box[0] % box[1], number / box[0] / box[1]};
}

/// Which workgroup ran in each epoch. An Access therefore need not say.
class Timeline {
 public:
  struct Turn {
    Epoch start;
    Epoch birth;  ///< The start of the workgroup's first turn, which identifies it
    const Geometry* dispatch;
    std::uint64_t group;
  };

  Epoch now() const { return now_; }
  /// Throws Unsupported once the epochs run out.
  void tick();
  /// Gives a workgroup a turn. `birth` is 0 for its first.
  const Turn& begin_turn(const Geometry& dispatch, std::uint64_t group, Epoch birth);
  const Turn& turn_at(Epoch epoch) const;
  /// Everything up to this epoch is behind a barrier between dispatches.
  Epoch settled() const { return settled_; }
  void settle() { settled_ = now_; }

  /// Such as "invocation 5 of workgroup (2, 1)".
  std::string who(Access access) const;

 private:
  std::vector<Turn> turns_;
  Epoch now_ = 0;
  Epoch settled_ = 0;
};

}  // namespace vkbench::interpreter
