#include <array>
#include <atomic>
#include <numeric>

#include "probes/common/cpu/threads.hpp"
#include "probes/reduce/cpu/sum.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "probes/reduce/cpu/vector.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace vkbench::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

std::uint32_t sum_range(const std::uint32_t* values, std::size_t count) {
  const hn::ScalableTag<std::uint32_t> d;
  const std::size_t lanes = hn::Lanes(d);
  // Four sums, so that no addition waits for the one before.
  auto a = hn::Zero(d), b = a, c = a, e = a;
  std::size_t at = 0;
  for (; at + 4 * lanes <= count; at += 4 * lanes) {
    a = hn::Add(a, hn::LoadU(d, values + at));
    b = hn::Add(b, hn::LoadU(d, values + at + lanes));
    c = hn::Add(c, hn::LoadU(d, values + at + 2 * lanes));
    e = hn::Add(e, hn::LoadU(d, values + at + 3 * lanes));
  }
  // Not SumOfLanes: on AVX-512 it ends in an addition of signed integers, which may not wrap.
  std::array<std::uint32_t, hn::MaxLanes(d)> lane_sums{};
  hn::StoreU(hn::Add(hn::Add(a, b), hn::Add(c, e)), d, lane_sums.data());
  return std::reduce(values + at, values + count, std::reduce(lane_sums.begin(), lane_sums.end()));
}

}  // namespace
}  // namespace vkbench::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace vkbench::cpu {

HWY_EXPORT(sum_range);

std::uint32_t sum_vector(std::span<const std::uint32_t> values, std::uint32_t threads) {
  if (threads == 1) return HWY_DYNAMIC_DISPATCH(sum_range)(values.data(), values.size());
  std::atomic<std::uint32_t> sum = 0;
  parallel_for(values.size(), threads, [&](std::size_t begin, std::size_t end) {
    sum += HWY_DYNAMIC_DISPATCH(sum_range)(values.data() + begin, end - begin);
  });
  return sum;
}

}  // namespace vkbench::cpu
#endif
