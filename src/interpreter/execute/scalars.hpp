#pragma once

#include "interpreter/execute/races.hpp"

// Moves one scalar between an invocation and memory, with its shadow.
namespace vkbench::interpreter {

/// Adds an origin to what is undefined of a scalar that has been read.
void trace_undefined(Datum& datum, const Touch& touch, const Page& page);
void store_undefined(const Datum& datum, const Touch& touch, Page& page);

inline Datum peek(const Touch& touch, const Page& page) {
  Datum datum{read_bytes(&page.content[touch.in_page()], touch.bytes),
              {read_bytes(&page.undefined[touch.in_page()], touch.bytes)}};
  if (datum.undefined) trace_undefined(datum, touch, page);
  return datum;
}

inline void poke(const Touch& touch, Page& page, const Datum& datum) {
  if (datum.undefined) store_undefined(datum, touch, page);
  write_bytes(&page.content[touch.in_page()], datum.value, touch.bytes);
  write_bytes(&page.undefined[touch.in_page()], datum.undefined.bits, touch.bytes);
}

/// Gives the value. If any of it is undefined, it first calls `if_undefined(datum)`.
template <class IfUndefined>
std::uint64_t load_scalar(Group& group, const Touch& touch, const IfUndefined& if_undefined) {
  Memory& memory = *touch.view->memory;
  if (const std::byte* constant = memory.constant_at(touch.offset, touch.bytes))
    return read_bytes(constant, touch.bytes);
  Page& page = memory.page_at(touch.offset);
  check_read(group, touch, page);
  if (read_bytes(&page.undefined[touch.in_page()], touch.bytes) != 0)
    if_undefined(peek(touch, page));
  return read_bytes(&page.content[touch.in_page()], touch.bytes);
}

inline void store_scalar(Group& group, const Touch& touch, const Datum& datum) {
  Page& page = touch.view->memory->page_to_write(touch.offset);
  const std::size_t at = touch.in_page();
  check_write(group, touch, page,
              read_bytes(&page.content[at], touch.bytes) != datum.value ||
                  read_bytes(&page.undefined[at], touch.bytes) !=
                      (datum.undefined.bits & low_bits(8 * touch.bytes)));
  poke(touch, page, datum);
}

}  // namespace vkbench::interpreter
