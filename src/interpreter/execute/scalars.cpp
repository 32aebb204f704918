#include "interpreter/execute/scalars.hpp"

#include <bit>

namespace vkbench::interpreter {

void trace_undefined(Datum& datum, const Touch& touch, const Page& page) {
  const std::size_t at = touch.in_page() + std::countr_zero(datum.undefined.bits) / 8;
  datum.undefined.origin =
      page.is_unwritten(at)
          ? Origin{touch.op->id,
                   touch.view->space == Space::shared ? Cause::unset : Cause::unset_resource}
          : page.origins[at];
}

void store_undefined(const Datum& datum, const Touch& touch, Page& page) {
  Origin origin = datum.undefined.origin;
  if (origin.op == 0) origin.op = touch.op->id;
  const bool is_verbatim = origin.cause == Cause::unset_resource && !origin.is_computed &&
                           touch.view->space != Space::shared;
  page.origins.resize(Page::bytes);
  for (std::uint32_t byte = 0; byte < touch.bytes; ++byte) {
    // A shader that changes part of a word puts the other bytes back as it found them.
    const std::size_t at = touch.in_page() + byte;
    const bool is_put_back =
        is_verbatim && page.is_unwritten(at) && (datum.undefined.bits >> 8 * byte & 0xff) == 0xff;
    page.origins[at] = is_put_back ? Origin{} : origin;
  }
}

}  // namespace vkbench::interpreter
