#include "interpreter/memory/memory.hpp"

#include <algorithm>

#include "vkbench/units.hpp"

namespace vkbench::interpreter {
namespace {

template <class T>
void double_each(std::vector<T>& cells) {
  std::vector<T> halves(2 * cells.size());
  for (std::size_t at = 0; at < halves.size(); ++at) halves[at] = cells[at / 2];
  cells = std::move(halves);
}

/// Calls `visit(done, at, length)` for each part of a range that lies in one page.
template <class Visit>
void by_pages(std::uint64_t offset, std::uint64_t bytes, const Visit& visit) {
  for (std::uint64_t done = 0, length = 0; done < bytes; done += length) {
    const std::size_t at = (offset + done) % Page::bytes;
    length = std::min<std::uint64_t>(Page::bytes - at, bytes - done);
    visit(done, at, length);
  }
}

}  // namespace

void Page::halve_cells() {
  double_each(writes);
  double_each(reads);
  double_each(atomic_writes);
  --cell_shift;
}

Memory::Memory(std::uint64_t size, Reader start)
    : size_(size), start_(std::move(start)), pages_(ceil_div(size + overhang, Page::bytes)) {}

Memory::Memory(Data::Content start, bool is_input)
    : Memory(start->size(), [start](std::uint64_t offset, std::span<std::byte> to) {
        std::ranges::copy(std::span(*start).subspan(offset, to.size()), to.begin());
      }) {
  if (is_input) constant_ = *start;
}

std::unique_ptr<Page> Memory::make_page(std::uint64_t offset) const {
  auto page = std::make_unique<Page>();
  const std::size_t used = std::min<std::uint64_t>(Page::bytes, size_ - std::min(size_, offset));
  if (!start_)
    std::fill_n(page->undefined.begin(), used, std::byte{0xff});
  else if (used > 0)
    start_(offset, std::span(page->content).first(used));
  return page;
}

void Memory::read(std::uint64_t offset, std::span<std::byte> to) const {
  by_pages(offset, to.size(), [&](std::uint64_t done, std::size_t at, std::size_t length) {
    const Page* page = pages_.at((offset + done) / Page::bytes).get();
    if (page == nullptr && start_) start_(offset + done, to.subspan(done, length));
    for (std::size_t byte = 0; page != nullptr && byte < length; ++byte)
      if (!page->is_unwritten(at + byte)) to[done + byte] = page->content[at + byte];
  });
}

void Memory::write(std::uint64_t offset, std::span<const std::byte> from) {
  by_pages(offset, from.size(), [&](std::uint64_t done, std::size_t at, std::size_t length) {
    Page& page = page_to_write(offset + done);
    std::copy_n(&from[done], length, &page.content[at]);
    std::fill_n(&page.undefined[at], length, std::byte{});
  });
}

void Memory::copy(Memory& from, std::uint64_t from_offset, std::uint64_t offset,
                  std::uint64_t bytes) {
  for (std::uint64_t done = 0; done < bytes; ++done) {
    const Page& source = from.page_at(from_offset + done);
    Page& target = page_to_write(offset + done);
    const std::size_t there = (from_offset + done) % Page::bytes;
    const std::size_t here = (offset + done) % Page::bytes;
    target.content[here] = source.content[there];
    target.undefined[here] = source.undefined[there];
    if (!source.origins.empty()) target.origins.resize(Page::bytes);
    if (!target.origins.empty())
      target.origins[here] = source.origins.empty() ? Origin{} : source.origins[there];
  }
}

void Memory::forget() {
  released.clear();
  for (const std::unique_ptr<Page>& page : pages_) {
    if (!page) continue;
    page->content.fill({});
    page->undefined.fill(std::byte{0xff});
    page->origins.clear();
  }
}

}  // namespace vkbench::interpreter
