#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "data/parallel.hpp"
#include "probes/sort/cpu/sort.hpp"

namespace vkbench::cpu {

template <class Item>
void sort_by_counting(std::span<Item> items) {
  constexpr std::size_t chunk = std::size_t{1} << 20;
  std::vector<Item> spare(items.size());
  std::span<Item> to = spare;
  for (int shift = 0; shift < 32; shift += 8, std::swap(items, to)) {
    // Where each chunk's next item of each digit goes.
    std::vector<std::array<std::size_t, 256>> places(items.size() / chunk + 1);
    const auto for_each_item = [&](auto visit) {
      for_each_chunk(
          items.size(),
          [&](std::uint64_t start, std::uint64_t length) {
            auto& chunks_places = places[start / chunk];
            for (const Item item : items.subspan(start, length))
              visit(item, chunks_places[key_of(item) >> shift & 255]);
          },
          chunk);
    };
    for_each_item([](Item, std::size_t& count) { ++count; });
    std::size_t place = 0;
    for (std::size_t digit = 0; digit < 256; ++digit)
      for (auto& counts : places) place += std::exchange(counts[digit], place);
    for_each_item([to](Item item, std::size_t& next) { to[next++] = item; });
  }
}

template <class Item>
void sort_scalar(std::span<const Item> items, std::span<Item> sorted) {
  std::ranges::copy(items, sorted.begin());
  std::sort(sorted.begin(), sorted.end());
}

template void sort_by_counting(std::span<std::uint32_t>);
template void sort_by_counting(std::span<std::uint64_t>);
template void sort_scalar(std::span<const std::uint32_t>, std::span<std::uint32_t>);
template void sort_scalar(std::span<const std::uint64_t>, std::span<std::uint64_t>);

}  // namespace vkbench::cpu
