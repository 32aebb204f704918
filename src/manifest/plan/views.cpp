#include "manifest/plan/views.hpp"

#include <ranges>

#include "base/group_by.hpp"

namespace vkbench::manifest {
namespace {

struct Span {
  std::uint64_t start;
  std::uint64_t end;
};

/// Gives each byte of a buffer to the first view that claims it.
class Mosaic {
 public:
  explicit Mosaic(std::uint64_t size) : layout_{.fixed_bytes = size}, free_{{0, size}} {}

  /// The bytes of a view that is not `kept` are left with no type.
  void claim(const Use& use, std::uint64_t end, bool kept) {
    const std::uint64_t start = use.view.offset;
    std::vector<Span> rest;
    for (const Span& span : free_) {
      const Span common{std::max(span.start, start), std::min(span.end, end)};
      if (common.start >= common.end) {
        rest.push_back(span);
        continue;
      }
      if (kept) add_fields(use.layout, start, common);
      if (span.start < common.start) rest.push_back({span.start, common.start});
      if (common.end < span.end) rest.push_back({common.end, span.end});
    }
    free_ = std::move(rest);
  }

  shader::Layout layout() && {
    std::ranges::stable_sort(layout_.fields, {}, &shader::Field::offset);
    return std::move(layout_);
  }

 private:
  /// Adds the header and the whole elements that lie in `span`, of a block that is at `start`.
  void add_fields(const shader::Layout& block, std::uint64_t start, Span span) {
    const std::uint64_t array = start + block.fixed_bytes;
    for (shader::Field field : block.fields) {
      field.offset += start;
      if (field.axes.front().count == 0) {
        const std::uint64_t first =
            ceil_div(std::max(span.start, array) - array, block.element_bytes);
        const std::uint64_t end = (std::max(span.end, array) - array) / block.element_bytes;
        if (end <= first) continue;
        field.offset += first * block.element_bytes;
        field.axes.front().count = end - first;
      } else if (span.start > start || span.end < array) {
        continue;
      }
      layout_.fields.push_back(std::move(field));
    }
  }

  shader::Layout layout_;
  std::vector<Span> free_;
};

shader::Layout compose(std::span<const Use* const> by_priority, std::uint64_t size,
                       const std::function<bool(const Use&)>& is_kept) {
  // A view with no size of its own first takes only what lies before the next one.
  const auto end_of = [&](const Use& use, bool stops_at_next) {
    const std::uint64_t array = use.view.offset + use.layout.fixed_bytes;
    if (use.layout.element_bytes == 0) return array;
    if (use.view.size) return use.view.offset + *use.view.size;
    std::uint64_t end = size;
    for (const Use* other : by_priority)
      if (stops_at_next && other->view.offset > array) end = std::min(end, other->view.offset);
    return end;
  };
  Mosaic mosaic(size);
  for (const bool stops_at_next : {true, false})
    for (const Use* use : by_priority)
      mosaic.claim(*use, end_of(*use, stops_at_next), is_kept(*use));
  return std::move(mosaic).layout();
}

}  // namespace

shader::Layout layout_as_read(std::span<const Use> uses, std::uint64_t size) {
  std::vector<const Use*> ordered = addresses_of(uses);
  std::ranges::stable_partition(ordered, [](const Use* use) {
    return use->binding == nullptr || use->binding->access.reads;
  });
  return compose(ordered, size, [](const Use& /*use*/) { return true; });
}

shader::Layout layout_as_written(std::span<const Use> uses, std::uint64_t size) {
  const auto may_store = [](const Use& use) {
    return use.binding != nullptr ? use.stores() : use.writable;
  };
  if (std::ranges::none_of(uses, may_store)) return layout_as_read(uses, size);
  std::vector<const Use*> ordered = addresses_of(uses);
  std::ranges::reverse(ordered);
  std::ranges::stable_sort(
      ordered, {}, [&](const Use* use) { return std::pair(!may_store(*use), use->by_reference); });
  return compose(ordered, size, may_store);
}

}  // namespace vkbench::manifest
