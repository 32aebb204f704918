#include "interpreter/execute/races.hpp"

#include <fmt/core.h>

namespace vkbench::interpreter {
namespace {

/// Why two accesses race.
enum class Conflict : std::uint8_t { none, unordered, unfenced, incoherent, narrow_atomics };

const ops::Atomic* as_atomic(const Op& op) { return std::get_if<ops::Atomic>(&op.action); }

bool is_write(const Op& op) {
  const ops::Atomic* atomic = as_atomic(op);
  return atomic != nullptr ? atomic->kind != ops::Atomic::Kind::load : op.out.empty();
}

Conflict conflict_with(Group& group, const Touch& touch, Access earlier) {
  const Space space = touch.view->space;
  if (group.clocks.is_surely_ordered(earlier, space, touch.lane)) return Conflict::none;
  const Op& then = group.log->op(earlier.op());
  const Op& now = *touch.op;
  const bool are_atomic = as_atomic(then) != nullptr && as_atomic(now) != nullptr;
  const Scope scope = are_atomic
                          ? std::min(as_atomic(then)->fence.scope, as_atomic(now)->fence.scope)
                          : Scope::subgroup;
  if (scope == Scope::device) return Conflict::none;
  const Clocks::Relation relation = group.clocks.relation(earlier, space, touch.lane);
  if (are_atomic)
    return relation.distance <= scope || relation.is_ordered ? Conflict::none
                                                             : Conflict::narrow_atomics;
  // A read is over once its invocation has reached a barrier, with a fence or without.
  if (!is_write(then))
    return relation.is_ordered || relation.lacks_only_fence ? Conflict::none : Conflict::unordered;
  if (!relation.is_ordered)
    return relation.lacks_only_fence ? Conflict::unfenced : Conflict::unordered;
  const bool is_seen = then.is_coherent && (now.is_coherent || is_write(now));
  return relation.distance != Scope::device || is_seen ? Conflict::none : Conflict::incoherent;
}

std::string remedy_for(Conflict conflict, Space space, const Timeline::Turn& then,
                       const Timeline::Turn& now) {
  constexpr std::array fences{"memoryBarrierShared()", "memoryBarrierBuffer()",
                              "memoryBarrierImage()"};
  const char* fence = fences.at(static_cast<std::size_t>(space));
  if (then.dispatch != now.dispatch)
    return "No barrier lies between the two dispatches. Put one there";
  if (conflict == Conflict::narrow_atomics)
    return "The scope of one atomic does not take in the other. Give both gl_ScopeDevice";
  if (conflict == Conflict::incoherent)
    return "They are in order, but a write can stay in its workgroup's cache. Declare the variable "
           "`coherent`";
  if (conflict == Conflict::unfenced)
    return fmt::format(
        "The barrier between them does not order this kind of memory. Put {} before it", fence);
  if (then.birth != now.birth)
    return fmt::format(
        "Nothing orders the two workgroups. Give each its own place to write, use atomics or two "
        "dispatches, or pass the data through an atomic with {} on both sides",
        fence);
  return space == Space::shared
             ? "Nothing orders the two. Put barrier() between them, or use atomics"
             : fmt::format(
                   "Nothing orders the two. Put {} and barrier() between them, use atomics, or "
                   "write "
                   "to another place",
                   fence);
}

void report(Group& group, const Touch& touch, Access earlier, Conflict conflict) {
  if (conflict == Conflict::none) return;
  DefectLog& log = *group.log;
  log.add(DefectKind::race, *touch.op, [&] {
    const auto verb = [](const Op& op) {
      return fmt::format("{}{}", as_atomic(op) != nullptr ? "atomically " : "",
                         is_write(op) ? "writes" : "reads");
    };
    const Access later = group.access(touch.lane, *touch.op);
    const Op& other = log.op(earlier.op());
    const Timeline& timeline = *group.launch->timeline;
    return fmt::format("{} {} {} at byte {}, which {} {} at {}. {}", log.who(later, true),
                       verb(*touch.op), variable_text(*touch.op), touch.offset - touch.view->start,
                       log.who(earlier), verb(other), other.place.text(),
                       remedy_for(conflict, touch.view->space, timeline.turn_at(earlier.epoch()),
                                  timeline.turn_at(later.epoch())));
  });
}

/// Reports the first of the accesses that races, and says whether there was one.
bool check_against(Group& group, const Touch& touch, std::span<const Access> earlier) {
  for (const Access each : earlier) {
    if (const Conflict conflict = conflict_with(group, touch, each); conflict != Conflict::none) {
      report(group, touch, each, conflict);
      return true;
    }
  }
  return false;
}

/// Null unless the cell's last write was one of several with the same value.
SameValueWrites* same_value_writes(Group& group, const Access& last_write) {
  if (group.same_value_writes.empty()) return nullptr;
  const auto found = group.same_value_writes.find(&last_write);
  return found != group.same_value_writes.end() && found->second.last == last_write ? &found->second
                                                                                    : nullptr;
}

void note_same_value(Group& group, const Touch& touch, const Access& last_write) {
  group.log->note_same_value(*touch.op);
  SameValueWrites* writes = same_value_writes(group, last_write);
  if (writes == nullptr) {
    writes = &(group.same_value_writes[&last_write] = {last_write, {}});
    if (group.clocks.relation(last_write, touch.view->space, touch.lane).distance != Scope::device)
      writes->lanes.set(last_write.lane());
  }
  writes->lanes.set(touch.lane);
  writes->last = group.access(touch.lane, *touch.op);
}

void check_write_of_cell(Group& group, const Touch& touch, Page& page, std::size_t cell,
                         bool changes_value) {
  const Access& last = page.writes[cell];
  const Conflict with_last = conflict_with(group, touch, last);
  const SameValueWrites* same = same_value_writes(group, last);
  if (!changes_value && (with_last != Conflict::none || same != nullptr))
    return note_same_value(group, touch, last);
  report(group, touch, last, with_last);
  bool races = with_last != Conflict::none ||
               (same != nullptr && check_against(group, touch, {&same->first, 1}));
  if (!page.reads.empty()) {
    races = races || check_against(group, touch, page.reads[cell]);
    page.reads[cell] = {};
  }
  if (page.atomic_writes.empty()) return;
  // Atomics on one location have an order, so a write that follows the last follows them all.
  if (!races) check_against(group, touch, std::span(page.atomic_writes[cell]).first(1));
  page.atomic_writes[cell] = {};
}

}  // namespace

void check_read_of_cell(Group& group, const Touch& touch, const Page& page, std::size_t cell) {
  if (!page.writes.empty()) {
    const SameValueWrites* same = same_value_writes(group, page.writes[cell]);
    const bool wrote_it_too = same != nullptr && same->lanes[touch.lane];
    if (!wrote_it_too && check_against(group, touch, {&page.writes[cell], 1})) return;
  }
  if (!page.atomic_writes.empty()) check_against(group, touch, page.atomic_writes[cell]);
}

void check_write(Group& group, const Touch& touch, Page& page, bool changes_value) {
  page.fit_cells_to(touch.bytes);
  if (page.writes.empty()) page.writes.resize(page.cells());
  const std::size_t end = (touch.in_page() + touch.bytes) >> page.cell_shift;
  for (std::size_t cell = touch.in_page() >> page.cell_shift; cell < end; ++cell) {
    if (page.writes[cell].epoch() != 0 || !page.reads.empty() || !page.atomic_writes.empty())
      check_write_of_cell(group, touch, page, cell, changes_value);
    page.writes[cell] = group.access(touch.lane, *touch.op);
  }
  // An update in place tends to end a page last, and leaves no read there to remember.
  if (end == page.cells() && touch.view->space != Space::shared &&
      std::ranges::all_of(page.reads, [](const Page::Pair& pair) { return pair[0].epoch() == 0; }))
    page.reads = std::vector<Page::Pair>();
}

void check_atomic_write(Group& group, const Touch& touch, Page& page) {
  page.fit_cells_to(touch.bytes);
  if (page.atomic_writes.empty()) page.atomic_writes.resize(page.cells());
  const std::size_t end = (touch.in_page() + touch.bytes) >> page.cell_shift;
  for (std::size_t cell = touch.in_page() >> page.cell_shift; cell < end; ++cell) {
    if (page.reads.empty() || !check_against(group, touch, page.reads[cell]))
      check_read_of_cell(group, touch, page, cell);
    remember(page.atomic_writes[cell], group.clocks, touch);
  }
}

}  // namespace vkbench::interpreter
