#pragma once

#include <cstdint>
#include <span>

// A pair is a uint64 with its key in the high half. Values that rise, as indices do, make any sort
// of pairs a stable one.
namespace vkbench::cpu {

/// The reference: a counting sort, which is several times as fast as std::sort.
template <class Item>
void sort_by_counting(std::span<Item> items);

/// The two baselines each fill `sorted`. They are instantiated for uint32 and uint64.
template <class Item>
void sort_scalar(std::span<const Item> items, std::span<Item> sorted);
template <class Item>
void sort_vector(std::span<const Item> items, std::span<Item> sorted, std::uint32_t threads);

inline std::uint64_t pair_of(std::uint32_t key, std::uint32_t value) {
  return std::uint64_t{key} << 32 | value;
}
inline std::uint32_t key_of(std::uint32_t key) { return key; }
inline std::uint32_t key_of(std::uint64_t pair) { return static_cast<std::uint32_t>(pair >> 32); }
inline std::uint32_t value_of(std::uint64_t pair) { return static_cast<std::uint32_t>(pair); }

}  // namespace vkbench::cpu
