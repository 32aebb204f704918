#include "interpreter/workgroup_order.hpp"

#include "interpreter/memory/timeline.hpp"

namespace vkbench::interpreter {

WorkgroupOrder::WorkgroupOrder(const program::Dispatch& dispatch, bool is_sampling)
    : next_(dispatch.first_group), end_(dispatch.first_group + dispatch.groups) {
  if (!is_sampling || dispatch.groups == 0) return;
  const Extent& grid = dispatch.grid;
  const Extent strides{1, grid[0], grid[0] * grid[1]};
  const auto choose = [&](std::uint64_t number) {
    if (number >= next_ && number < end_ && is_chosen_.insert(number).second)
      chosen_.push_back(number);
  };
  const auto choose_neighbours = [&] {
    for (const std::uint64_t number : std::vector(chosen_))
      for (const std::uint64_t stride : strides)
        for (const std::uint64_t neighbour : {number + stride, number - stride}) choose(neighbour);
  };
  choose(next_);
  choose(end_ - 1);
  choose_neighbours();
  // Along each axis, a workgroup is at the start, at the end or in the middle.
  for (const std::uint64_t places : {2, 3}) {
    for (std::uint64_t choice = 0; choice < places * places * places; ++choice) {
      const Extent place = position_in({places, places, places}, choice);
      std::uint64_t number = 0;
      for (std::size_t axis = 0; axis < 3; ++axis)
        number += strides[axis] * Extent{0, grid[axis] - 1, grid[axis] / 2}[place[axis]];
      choose(number);
    }
  }
  choose_neighbours();
}

std::optional<std::uint64_t> WorkgroupOrder::next() {
  if (chosen_given_ < chosen_.size()) return chosen_[chosen_given_++];
  while (is_chosen_.contains(next_)) ++next_;
  return next_ < end_ ? std::optional(next_++) : std::nullopt;
}

}  // namespace vkbench::interpreter
