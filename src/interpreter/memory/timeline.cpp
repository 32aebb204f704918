#include "interpreter/memory/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "vkbench/error.hpp"

namespace vkbench::interpreter {
namespace {

std::string position_text(const Extent& box, std::uint64_t number) {
  if (box[1] * box[2] == 1) return std::to_string(number);
  const Extent position = position_in(box, number);
  return fmt::format("({})", fmt::join(std::span(position).first(box[2] > 1 ? 3 : 2), ", "));
}

}  // namespace

void Timeline::tick() {
  if (++now_ == 0) throw Unsupported("over four billion barriers and workgroups");
}

const Timeline::Turn& Timeline::begin_turn(const Geometry& dispatch, std::uint64_t group,
                                           Epoch birth) {
  tick();
  return turns_.emplace_back(Turn{now_, birth != 0 ? birth : now_, &dispatch, group});
}

const Timeline::Turn& Timeline::turn_at(Epoch epoch) const {
  return *std::prev(std::ranges::upper_bound(turns_, epoch, {}, &Turn::start));
}

std::string Timeline::who(Access access) const {
  const Turn& turn = turn_at(access.epoch());
  const Geometry& dispatch = *turn.dispatch;
  return fmt::format("invocation {} of workgroup {}{}",
                     position_text(dispatch.workgroup, access.lane()),
                     position_text(dispatch.grid, turn.group),
                     dispatch.number != 0 ? fmt::format(" in dispatch {}", dispatch.number) : "");
}

}  // namespace vkbench::interpreter
