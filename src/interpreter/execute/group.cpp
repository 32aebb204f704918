#include "interpreter/execute/group.hpp"

#include <algorithm>
#include <bit>

namespace vkbench::interpreter {

View View::level(std::uint32_t number) const {
  View one = *this;
  one.texels = texels->level(number);
  one.start += texels->start_of(number);
  one.size = one.texels->bytes();
  return one;
}

Group::Group(const Launch& source)
    : launch(&source),
      log(source.log),
      subgroup_size(source.code->subgroup_size),
      registers(source.code->rows, source.code->lanes()),
      shared(std::make_unique<Memory>(source.code->shared_bytes)),
      views(source.views),
      clocks(*source.timeline, *source.releases, source.code->lanes(), subgroup_size),
      pointers(source.code->lanes()) {
  const Code& code = *source.code;
  for (const SharedVariable& variable : code.shared)
    views.push_back({shared.get(), variable.offset, variable.bytes, Space::shared});
  for (const auto& [row, value] : code.constants) std::fill_n(registers[row], code.lanes(), value);
  for (std::size_t lane = 0; lane < code.lanes(); ++lane)
    registers.set(code.undefined_row, lane, {0, {low_bits(64)}});
}

void Group::require_defined(Row row, DefectLog::Sink sink, const Op& op) {
  if (registers.is_defined(row)) return;
  for (const Lane lane : active)
    if (const Undefined undefined = registers.get(row, lane).undefined)
      log->add_undefined(undefined.origin, sink, access(lane, op));
}

void Group::note_poll(const Op& op) {
  constexpr std::uint64_t fewest_repeats = 16;
  constexpr std::uint64_t multiplier = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const Lane lane : active)
    hash = (hash + pointers[lane]) * multiplier + registers[op.out.front()][lane];
  Poll& poll = polls[op.id];
  poll.repeats = std::exchange(poll.hash, hash) == hash ? poll.repeats + 1 : 0;
  may_be_waiting |= poll.repeats > 0;
  // Each wait is twice as long as the last, since some loops give up by themselves.
  is_waiting |= poll.repeats >= fewest_repeats && std::has_single_bit(poll.repeats);
}

}  // namespace vkbench::interpreter
