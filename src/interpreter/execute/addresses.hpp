#pragma once

#include "interpreter/execute/races.hpp"

// Works out where an access goes, and reports one that goes out of bounds.
namespace vkbench::interpreter {

/// In Group::pointers, an access that has been reported, or is to be left out.
inline constexpr std::uint64_t dropped = UINT64_MAX;

/// Fills in Group::pointers from the op's subscripts and from `base`, which may be null for 0.
void find_pointers(Group& group, const Op& op, const Address& address, const std::uint64_t* base,
                   bool reports = true);

/// The view that a pointer is into, and the offset there. Either may be out of bounds.
inline std::pair<const View*, std::uint64_t> split_pointer(const Group& group,
                                                           std::uint64_t pointer) {
  const std::uint64_t number = pointer >> view_shift;
  return {&group.views[number < group.views.size() ? number : 0],
          (pointer & low_bits(view_shift)) - offset_bias};
}
std::pair<const View*, std::uint64_t> split_address(const Group& group, std::uint64_t address);

void report_bad_access(Group& group, const Address& address, const Touch& touch);

/// Calls `visit(touch)` for each active lane whose pointer leads to `part`, and `miss(lane)` for
/// each whose access is to be left out. Nearly all of a run's time goes here.
template <class Visit, class Miss>
void for_each_touch(Group& group, const Op& op, const Address& address, Part part,
                    const Visit& visit, const Miss& miss) {
  const bool is_physical = address.is_physical;
  const std::uint64_t low_address_bits = address.alignment - 1;
  for (const Lane lane : group.active) {
    const std::uint64_t pointer = group.pointers[lane];
    const auto [view, start] =
        is_physical ? split_address(group, pointer) : split_pointer(group, pointer);
    const std::uint64_t offset = start + part.offset;
    const std::uint64_t in_memory = view->start + offset;
    if (offset < view->size && offset + part.bytes <= view->size &&
        ((in_memory & (part.bytes - 1)) | (pointer & low_address_bits)) == 0) {
      visit(Touch{&op, lane, view, in_memory, part.bytes});
      continue;
    }
    if (pointer != dropped)
      report_bad_access(group, address, {&op, lane, view, in_memory, part.bytes});
    miss(lane);
  }
}

}  // namespace vkbench::interpreter
