#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <utility>
#include <vector>

#include "probes/common/cpu/threads.hpp"
#include "probes/sort/cpu/sort.hpp"

namespace vkbench::cpu {
namespace {

constexpr int bucket_bits = 8;
constexpr std::size_t buckets = std::size_t{1} << bucket_bits;
using BucketPlaces = std::array<std::size_t, buckets>;

template <class Item>
void vqsort(std::span<Item> items) {
  thread_local const hwy::Sorter sorter;
  sorter(items.data(), items.size(), hwy::SortAscending());
}

/// How far to shift an item to leave the highest bits in which any differ.
template <class Item>
int bucket_shift(std::span<const Item> items, std::uint32_t threads) {
  std::atomic<Item> differing = 0;
  for_each_share(items.size(), threads, [&](const Share& share) {
    Item bits = 0;
    for (const Item item : share.of(items)) bits |= item ^ items[0];
    differing |= bits;
  });
  return std::max(static_cast<int>(std::bit_width(differing.load())) - bucket_bits, 0);
}

/// Deals the items into buckets by their highest bits, and returns where each bucket ends.
template <class Item>
BucketPlaces deal_into_buckets(std::span<const Item> items, std::span<Item> dealt,
                               std::uint32_t threads) {
  const auto bucket_of = [shift = bucket_shift(items, threads)](Item item) {
    return (item >> shift) % buckets;
  };
  std::vector<BucketPlaces> places(threads);
  for_each_share(items.size(), threads, [&](const Share& share) {
    BucketPlaces counts{};
    for (const Item item : share.of(items)) ++counts[bucket_of(item)];
    places[share.thread] = counts;
  });
  BucketPlaces ends{};
  for (std::size_t bucket = 0, end = 0; bucket < buckets; ++bucket) {
    for (BucketPlaces& of_thread : places) end += std::exchange(of_thread[bucket], end);
    ends[bucket] = end;
  }
  for_each_share(items.size(), threads, [&, bucket_of](const Share& share) {
    BucketPlaces next = places[share.thread];
    for (const Item item : share.of(items)) dealt[next[bucket_of(item)]++] = item;
  });
  return ends;
}

}  // namespace

template <class Item>
void sort_vector(std::span<const Item> items, std::span<Item> sorted, std::uint32_t threads) {
  if (threads == 1) {
    std::ranges::copy(items, sorted.begin());
    return vqsort(sorted);
  }
  const BucketPlaces ends = deal_into_buckets(items, sorted, threads);
  std::atomic<std::size_t> next = 0;
  for_each_share(threads, threads, [&](const Share& /*share*/) {
    for (std::size_t bucket = next++; bucket < buckets; bucket = next++)
      vqsort(sorted.first(ends[bucket]).subspan(bucket == 0 ? 0 : ends[bucket - 1]));
  });
}

template void sort_vector(std::span<const std::uint32_t>, std::span<std::uint32_t>, std::uint32_t);
template void sort_vector(std::span<const std::uint64_t>, std::span<std::uint64_t>, std::uint32_t);

}  // namespace vkbench::cpu
