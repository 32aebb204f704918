#include "interpreter/execute/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vkbench::interpreter {
namespace {

using Kind = Subscript::Kind;

/// No view is larger, and no sum of such offsets reaches a pointer's view number.
constexpr std::int64_t furthest_offset = std::int64_t{1} << 40;

constexpr const char* check_the_index = "Test the index first, or clamp it";

const char* verb_of(const Op& op) {
  return std::holds_alternative<ops::Store>(op.action) ||
                 std::holds_alternative<ops::StoreLocal>(op.action)
             ? "writes"
         : std::holds_alternative<ops::Atomic>(op.action) ? "updates"
                                                          : "reads";
}

std::string element_text(Group& group, const Op& op, Lane lane, std::int64_t index,
                         std::uint64_t length) {
  return fmt::format("{} {} element {} of {}, which has {}",
                     group.log->who(group.access(lane, op), true), verb_of(op), index,
                     op.variable.empty() ? "a vector" : variable_text(op), length);
}

void require_uniform(Group& group, const Op& op, const std::uint64_t* indices) {
  const auto differing = std::ranges::adjacent_find(group.active, [&](Lane one, Lane next) {
    return (one ^ next) < group.subgroup_size && indices[one] != indices[next];
  });
  if (differing == group.active.end()) return;
  group.log->add(DefectKind::undefined_operation, op, [&] {
    return fmt::format(
        "{} chooses another element of {} than the next in its subgroup does. Wrap the index in "
        "nonuniformEXT()",
        group.log->who(group.access(*differing, op), true), variable_text(op));
  });
}

void add_bounded(Group& group, const Op& op, const Subscript& subscript,
                 const std::uint64_t* indices, bool reports) {
  std::uint64_t* pointers = group.pointers.data();
  const std::uint64_t length = subscript.length;
  const std::uint64_t stride = subscript.stride;
  for (const Lane lane : group.active) {
    if (pointers[lane] == dropped) continue;
    if (indices[lane] < length) {
      pointers[lane] += indices[lane] * stride;
      continue;
    }
    pointers[lane] = dropped;
    if (!reports) continue;
    group.log->add(DefectKind::out_of_bounds, op, [&] {
      const std::int64_t index = sign_extended(indices[lane], subscript.bits);
      return fmt::format("{}. {}", element_text(group, op, lane, index, length), check_the_index);
    });
  }
}

void add_unbounded(Group& group, const Subscript& subscript, const std::uint64_t* indices) {
  const auto stride = static_cast<std::int64_t>(std::max<std::uint64_t>(subscript.stride, 1));
  const std::int64_t furthest = furthest_offset / stride + 1;
  // Drivers take a 32-bit index into a buffer as unsigned, which lets them reach all of 4 GiB.
  const int bits = subscript.kind == Kind::open ? 64 : subscript.bits;
  for_each_lane(group.active, [=, pointers = group.pointers.data()](std::size_t lane) {
    if (pointers[lane] != dropped)
      pointers[lane] +=
          std::clamp(sign_extended(indices[lane], bits), -furthest, furthest) * stride;
  });
}

std::string outside_text(Group& group, const Address& address, const Touch& touch) {
  const Op& op = *touch.op;
  const View& view = *touch.view;
  const std::string who = group.log->who(group.access(touch.lane, op), true);
  const auto offset = static_cast<std::int64_t>(touch.offset - view.start);
  if (view.memory == nullptr)
    return fmt::format("{} {} {} through a pointer that leads nowhere. Check how it is made", who,
                       verb_of(op), variable_text(op));
  if (address.is_physical)
    return fmt::format("{} {} {} at byte {} of {}, which has {}. {}", who, verb_of(op),
                       variable_text(op), offset, view.resource, view.size, check_the_index);
  const std::string remedy = fmt::format(
      "{}{}", check_the_index,
      view.space == Space::shared
          ? ""
          : ". If the shader's host turns on robust access, put `robust = true` in the manifest");
  const auto open = std::ranges::find(address.subscripts, Kind::open, &Subscript::kind);
  if (open != address.subscripts.end() && open->stride != 0) {
    const std::uint64_t index =
        group.registers[op.in[1 + (open - address.subscripts.begin())]][touch.lane];
    const std::uint64_t first = touch.offset - view.start - index * open->stride;
    if (first + touch.bytes <= view.size && index < furthest_offset / open->stride &&
        address.subscripts.back().kind != Kind::relative)
      return fmt::format("{}. {}",
                         element_text(group, op, touch.lane, sign_extended(index, open->bits),
                                      (view.size - first - touch.bytes) / open->stride + 1),
                         remedy);
  }
  return fmt::format("{} {} {} at byte {}, and there are only {}. {}", who, verb_of(op),
                     variable_text(op), offset, view.size, remedy);
}

}  // namespace

void find_pointers(Group& group, const Op& op, const Address& address, const std::uint64_t* base,
                   bool reports) {
  if (reports && base != nullptr) group.require_defined(op.in[0], DefectLog::Sink::address, op);
  for_each_lane(group.active, [base, offset = address.offset,
                               pointers = group.pointers.data()](std::size_t lane) {
    const std::uint64_t start = base != nullptr ? base[lane] : 0;
    pointers[lane] = start + offset;
  });
  for (std::size_t at = 0; at < address.subscripts.size(); ++at) {
    const Subscript& subscript = address.subscripts[at];
    const std::uint64_t* indices = group.registers[op.in[1 + at]];
    if (reports) group.require_defined(op.in[1 + at], DefectLog::Sink::address, op);
    if (subscript.kind == Kind::uniform_descriptor) require_uniform(group, op, indices);
    if (subscript.kind == Kind::open || subscript.kind == Kind::relative)
      add_unbounded(group, subscript, indices);
    else
      add_bounded(group, op, subscript, indices, reports);
  }
}

std::pair<const View*, std::uint64_t> split_address(const Group& group, std::uint64_t address) {
  // One that is outside every buffer is put down to the nearest, if any is near.
  const std::map<std::uint64_t, View>& buffers = group.launch->addressed;
  std::pair<const View*, std::uint64_t> nearest{&group.views.front(), 0};
  std::uint64_t least = furthest_offset / 4;
  const auto next = buffers.upper_bound(address);
  if (next != buffers.begin()) {
    const auto& [start, view] = *std::prev(next);
    if (const std::uint64_t offset = address - start; offset < least) {
      nearest = {&view, offset};
      least = offset - std::min(offset, view.size);
    }
  }
  if (next != buffers.end() && next->first - address < least)
    return {&next->second, address - next->first};
  return nearest;
}

void report_bad_access(Group& group, const Address& address, const Touch& touch) {
  const View& view = *touch.view;
  const std::uint64_t offset = touch.offset - view.start;
  const bool is_inside = offset < view.size && offset + touch.bytes <= view.size;
  if (!is_inside && view.is_robust) return;
  group.log->add(
      is_inside ? DefectKind::undefined_operation : DefectKind::out_of_bounds, *touch.op, [&] {
        if (!is_inside) return outside_text(group, address, touch);
        return fmt::format(
            "{} {} {} at an address that is no multiple of {}. Align it, or declare a "
            "smaller buffer_reference_align",
            group.log->who(group.access(touch.lane, *touch.op), true), verb_of(*touch.op),
            variable_text(*touch.op), std::max<std::uint64_t>(address.alignment, touch.bytes));
      });
  group.pointers[touch.lane] = dropped;
}

}  // namespace vkbench::interpreter
