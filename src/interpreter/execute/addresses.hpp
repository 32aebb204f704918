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

/// The scalar that a lane's pointer leads to; empty if the access is to be left out.
inline std::optional<Touch> touch_at(Group& group, const Op& op, const Address& address, Lane lane,
                                     const Part& part) {
  const std::uint64_t pointer = group.pointers[lane];
  if (pointer == dropped) return std::nullopt;
  auto [view, offset] =
      address.is_physical ? split_address(group, pointer) : split_pointer(group, pointer);
  offset += part.offset;
  const Touch touch{&op, lane, view, view->start + offset, part.bytes};
  const bool is_aligned =
      ((touch.offset & (part.bytes - 1)) | (pointer & (address.alignment - 1))) == 0;
  if (offset < view->size && offset + part.bytes <= view->size && is_aligned) return touch;
  report_bad_access(group, address, touch);
  return std::nullopt;
}

}  // namespace vkbench::interpreter
