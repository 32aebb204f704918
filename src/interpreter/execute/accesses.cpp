// Loads, stores and atomics.

#include "interpreter/execute/addresses.hpp"
#include "interpreter/execute/scalars.hpp"

namespace vkbench::interpreter {
namespace {

using AtomicKind = ops::Atomic::Kind;

/// What an atomic leaves in place of `old`; empty if it does not write.
std::optional<Datum> updated(const ops::Atomic& atomic, const Datum& old, const Datum& value,
                             const Datum& comparand, OpId op) {
  if (atomic.kind == AtomicKind::load) return std::nullopt;
  if (atomic.kind == AtomicKind::update) {
    Datum result = (*atomic.update)({old, value, {}}, op);
    result.undefined.origin.is_computed = true;
    return result;
  }
  if (atomic.kind != AtomicKind::compare_exchange) return value;
  if (const Undefined either = old.undefined ? old.undefined : comparand.undefined)
    return Datum{old.value == comparand.value ? value.value : old.value,
                 {low_bits(64), {either.origin.op, either.origin.cause, true}}};
  return old.value == comparand.value ? std::optional(value) : std::nullopt;
}

Datum execute_atomic(Group& group, const Touch& touch, const ops::Atomic& atomic) {
  const Op& op = *touch.op;
  Memory& memory = *touch.view->memory;
  Page& page = memory.page_to_write(touch.offset);
  const Datum old = peek(touch, page);
  const std::size_t first = atomic.address.operands();
  const std::optional<Datum> stored =
      updated(atomic, old, group.registers.get(op.in[first], touch.lane),
              group.registers.get(op.in[first + 1], touch.lane), op.id);
  // A store ends the release sequence that it finds, and any other write carries it on.
  const auto found = memory.released.find(touch.offset);
  const bool had_release = found != memory.released.end();
  const Releases::Id seen = had_release && atomic.kind != AtomicKind::store ? found->second : 0;
  group.clocks.observe(touch.lane, seen);
  group.clocks.acquire({&touch.lane, 1}, atomic.fence);
  if (!stored) {
    check_read(group, touch, page);
    return old;
  }
  check_atomic_write(group, touch, page);
  poke(touch, page, *stored);
  const Releases::Id left =
      group.clocks.publish(group.access(touch.lane, op), touch.view->space, seen);
  if (left != 0 || had_release) memory.released[touch.offset] = left;
  return old;
}

/// Most reads of push constants and uniforms are of one place, by every lane.
bool load_uniform(Group& group, const Op& op, const ops::Load& load) {
  const Lanes lanes = group.active;
  const std::uint64_t* base = group.registers[op.in[0]];
  if (!load.address.subscripts.empty() || load.address.is_physical || load.parts.size() != 1 ||
      !group.registers.is_defined(op.in[0]) ||
      std::ranges::any_of(lanes, [&](Lane lane) { return base[lane] != base[lanes.front()]; }))
    return false;
  const Part part = load.parts.front();
  const auto [view, start] =
      split_pointer(group, base[lanes.front()] + load.address.offset + part.offset);
  const std::byte* constant = start < view->size && start + part.bytes <= view->size
                                  ? view->memory->constant_at(view->start + start, part.bytes)
                                  : nullptr;
  if (constant == nullptr) return false;
  group.registers.mark_defined(op.out[0], lanes);
  for_each_lane(lanes,
                [results = group.registers[op.out[0]], value = read_bytes(constant, part.bytes)](
                    std::size_t lane) { results[lane] = value; });
  return true;
}

}  // namespace

void execute(Group& group, const Op& op, const ops::LoadLocal& load) {
  find_pointers(group, op, load.address, nullptr);
  for (Row at = 0; at < op.out.size(); ++at) {
    for (const Lane lane : group.active) {
      const std::uint64_t offset = group.pointers[lane];
      Datum datum;
      if (offset != dropped)
        datum = group.registers.get(op.in[0] + static_cast<Row>(offset) + at, lane);
      if (datum.undefined.origin.op == 0) datum.undefined.origin.op = op.id;
      group.registers.set(op.out[at], lane, datum);
    }
  }
}

void execute(Group& group, const Op& op, const ops::StoreLocal& store) {
  find_pointers(group, op, store.address, nullptr);
  const auto values = std::span(op.in).subspan(store.address.operands());
  for (Row at = 0; at < values.size(); ++at)
    for (const Lane lane : group.active)
      if (const std::uint64_t offset = group.pointers[lane]; offset != dropped)
        group.registers.set(op.in[0] + static_cast<Row>(offset) + at, lane,
                            group.registers.get(values[at], lane));
}

void execute(Group& group, const Op& op, const ops::Locate& locate) {
  find_pointers(group, op, locate.address, group.registers[op.in[0]], locate.is_access);
  for (const Lane lane : group.active) {
    Datum pointer{group.pointers[lane] == dropped ? 0 : group.pointers[lane]};
    for (const Row row : op.in)
      if (const Undefined undefined = group.registers.get(row, lane).undefined;
          undefined && !locate.is_access)
        pointer.undefined = {low_bits(64), undefined.origin};
    group.registers.set(op.out[0], lane, pointer);
  }
}

void execute(Group& group, const Op& op, const ops::Load& load) {
  if (load_uniform(group, op, load)) return;
  find_pointers(group, op, load.address, group.registers[op.in[0]]);
  for (std::size_t at = 0; at < load.parts.size(); ++at) {
    Registers& registers = group.registers;
    const Row result = op.out[at];
    std::uint64_t* values = registers[result];
    registers.mark_defined(result, group.active);
    const auto read = [&](const Touch& touch) {
      values[touch.lane] = load_scalar(
          group, touch, [&](const Datum& datum) { registers.set(result, touch.lane, datum); });
    };
    for_each_touch(group, op, load.address, load.parts[at], read,
                   [=](Lane lane) { values[lane] = 0; });
  }
  if (op.is_coherent && !op.out.empty()) group.note_poll(op);
}

void execute(Group& group, const Op& op, const ops::Store& store) {
  find_pointers(group, op, store.address, group.registers[op.in[0]]);
  for (std::size_t at = 0; at < store.parts.size(); ++at) {
    const Row value = op.in[store.address.operands() + at];
    const auto write = [&](const Touch& touch) {
      store_scalar(group, touch, group.registers.get(value, touch.lane));
    };
    for_each_touch(group, op, store.address, store.parts[at], write, [](Lane /*lane*/) {});
  }
}

void execute(Group& group, const Op& op, const ops::Atomic& atomic) {
  find_pointers(group, op, atomic.address, group.registers[op.in[0]]);
  group.clocks.release(group.active, atomic.fence);
  for_each_touch(
      group, op, atomic.address, {0, atomic.bytes},
      [&](const Touch& touch) {
        group.registers.set(op.out[0], touch.lane, execute_atomic(group, touch, atomic));
      },
      [&](Lane lane) { group.registers.set(op.out[0], lane, {}); });
  if (atomic.kind != AtomicKind::store) group.note_poll(op);
}

void execute(Group& group, const Op& op, const ops::ArrayLength& length) {
  find_pointers(group, op, length.address, group.registers[op.in[0]]);
  for (const Lane lane : group.active) {
    const auto [view, start] = split_pointer(group, group.pointers[lane]);
    group.registers.set(op.out[0], lane,
                        {(view->size - std::min(view->size, start)) / length.stride});
  }
}

}  // namespace vkbench::interpreter
