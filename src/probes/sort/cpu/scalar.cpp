#include <algorithm>
#include <array>
#include <numeric>
#include <vector>

#include "probes/sort/cpu/sort.hpp"

namespace vkbench::cpu {

template <class Item>
void sort_by_counting(std::span<Item> items) {
  std::vector<Item> spare(items.size());
  std::span<Item> to = spare;
  for (int shift = 0; shift < 32; shift += 8, std::swap(items, to)) {
    std::array<std::size_t, 256> places{};
    for (const Item item : items) ++places[key_of(item) >> shift & 255];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const Item item : items) to[places[key_of(item) >> shift & 255]++] = item;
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
