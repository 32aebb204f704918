#include <functional>
#include <numeric>
#include <vector>

#include "probes/common/cpu/threads.hpp"
#include "probes/reduce/cpu/sum.hpp"
#include "probes/scan/cpu/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/scan/cpu/vector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Words = hn::ScalableTag<std::uint32_t>;

/// Adds to each lane the one `distance` below it, and then again at twice the distance.
template <std::uint32_t distance = 1>
HWY_INLINE hn::Vec<Words> scan_lanes(hn::Vec<Words> sums) {
  constexpr Words d;
  if constexpr (distance >= hn::MaxLanes(d)) {
    return sums;
  } else {
    const auto below = hn::Sub(hn::Max(hn::Iota(d, 0), hn::Set(d, distance)), hn::Set(d, distance));
    const auto moved = hn::TableLookupLanes(sums, hn::IndicesFromVec(d, below));
    return scan_lanes<2 * distance>(
        hn::Add(sums, hn::IfThenZeroElse(hn::FirstN(d, distance), moved)));
  }
}

void scan_range(const std::uint32_t* values, std::uint32_t* sums, std::size_t count,
                std::uint32_t earlier) {
  constexpr Words d;
  constexpr std::uint32_t lanes = hn::MaxLanes(d);
  const auto last_lane = hn::IndicesFromVec(d, hn::Set(d, lanes - 1));
  auto carry = hn::Set(d, earlier);
  std::size_t at = 0;
  for (; at + lanes <= count; at += lanes) {
    const auto own = scan_lanes(hn::LoadU(d, values + at));
    hn::StoreU(hn::Add(own, carry), d, sums + at);
    carry = hn::Add(carry, hn::TableLookupLanes(own, last_lane));
  }
  std::inclusive_scan(values + at, values + count, sums + at, std::plus(), hn::GetLane(carry));
}

}  // namespace
}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {

HWY_EXPORT(scan_range);

void scan_vector(std::span<const std::uint32_t> values, std::span<std::uint32_t> sums,
                 std::uint32_t threads) {
  if (threads == 1)
    return HWY_DYNAMIC_DISPATCH(scan_range)(values.data(), sums.data(), values.size(), 0);
  std::vector<std::uint32_t> earlier(threads);
  for_each_share(values.size(), threads, [&](const Share& share) {
    earlier[share.thread] = sum_vector(share.of(values), 1);
  });
  std::exclusive_scan(earlier.begin(), earlier.end(), earlier.begin(), 0U);
  for_each_share(values.size(), threads, [&](const Share& share) {
    const auto scan = HWY_DYNAMIC_DISPATCH(scan_range);
    scan(share.of(values).data(), share.of(sums).data(), share.size, earlier[share.thread]);
  });
}

}  // namespace vkbench::cpu
#endif
