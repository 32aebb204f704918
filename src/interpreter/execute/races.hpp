#pragma once

#include "interpreter/execute/group.hpp"

// Finds races, from each cell's last plain write and a few of its reads and atomic writes.
namespace vkbench::interpreter {

/// One invocation's access to one scalar, which is within its view and aligned.
struct Touch {
  const Op* op;
  Lane lane;
  const View* view;
  std::uint64_t offset;  ///< In the view's memory
  std::uint32_t bytes;

  std::size_t in_page() const { return offset % Page::bytes; }
};

/// Reports any race of a read with the writes that a cell has had.
void check_read_of_cell(Group& group, const Touch& touch, const Page& page, std::size_t cell);

inline void remember(Page::Pair& pair, const Clocks& clocks, const Touch& touch) {
  const Space space = touch.view->space;
  if (clocks.remoteness(pair[0], space, touch.lane) >=
      clocks.remoteness(pair[1], space, touch.lane))
    pair[1] = pair[0];
  pair[0] = clocks.access(touch.lane, touch.op->id);
}

inline void check_read(Group& group, const Touch& touch, Page& page) {
  page.fit_cells_to(touch.bytes);
  if (page.reads.empty()) page.reads.resize(page.cells());
  const std::size_t end = (touch.in_page() + touch.bytes) >> page.cell_shift;
  for (std::size_t cell = touch.in_page() >> page.cell_shift; cell < end; ++cell) {
    if (!page.atomic_writes.empty() ||
        (!page.writes.empty() &&
         !group.clocks.is_surely_ordered(page.writes[cell], touch.view->space, touch.lane)))
      check_read_of_cell(group, touch, page, cell);
    remember(page.reads[cell], group.clocks, touch);
  }
}

void check_write(Group& group, const Touch& touch, Page& page, bool changes_value);
void check_atomic_write(Group& group, const Touch& touch, Page& page);

}  // namespace vkbench::interpreter
