#include <gtest/gtest.h>

#include <numeric>

#include "harness/counters/counters.hpp"
#include "harness/device_choice.hpp"
#include "harness/timing/device_clock.hpp"
#include "stats/distributions.hpp"
#include "stats/statistics.hpp"

namespace vkbench::harness {
namespace {

using namespace std::chrono_literals;

TEST(Statistics, TheIntervalHasTheTabulatedRanks) {
  for (const auto& [count, low, high] :
       {std::array{1, 1, 1}, {6, 1, 6}, {10, 2, 9}, {100, 40, 61}, {10000, 4902, 5099}}) {
    std::vector<double> ranks(count);
    std::iota(ranks.rbegin(), ranks.rend(), 1);
    const Summary summary = summarize(ranks);
    EXPECT_EQ(summary.median_ns, (count + 1) / 2.0);
    EXPECT_EQ(summary.interval_low_ns, low) << count;
    EXPECT_EQ(summary.interval_high_ns, high) << count;
    EXPECT_DOUBLE_EQ(summary.p95_ns, 1 + 0.95 * (count - 1));
  }
}

TEST(Statistics, StudentsTHasTheTabulatedValues) {
  EXPECT_NEAR(student_t(1, 0.05), 12.706, 0.001);
  EXPECT_NEAR(student_t(10, 0.01), 3.169, 0.001);
}

vulkan::Completion completion(std::chrono::microseconds from, std::chrono::microseconds to,
                              std::vector<std::uint64_t> ticks) {
  const std::chrono::steady_clock::time_point origin;
  return {origin + from, origin + to, std::move(ticks)};
}

DeviceClock clock_of(std::uint32_t bits, double period_ns) {
  DeviceInfo device;
  device.timestamp_bits = bits;
  device.timestamp_period_ns = period_ns;
  return DeviceClock(device);
}

TEST(DeviceClock, CountsValidBitsAtAFractionalPeriod) {
  DeviceClock clock = clock_of(36, 52.25);
  const std::uint64_t top = std::uint64_t{1} << 36;
  EXPECT_EQ(clock.intervals(completion(0us, 20us, {top - 100, 20, 100})),
            (std::vector{120 * 52.25, 80 * 52.25}));
}

TEST(DeviceClock, AFastClockIsCaughtEvenWhenEachPairFits) {
  DeviceClock clock = clock_of(64, 1);
  EXPECT_FALSE(clock.intervals(completion(0us, 100us, {40 * 50'000, 40 * 51'000})).empty());
  EXPECT_TRUE(clock.intervals(completion(100us, 200us, {40 * 150'000, 40 * 151'000})).empty());
  EXPECT_FALSE(clock.trusted());
}

TEST(DeviceClock, LearnsItsStepAndSurvivesAnEmptyPair) {
  DeviceClock clock = clock_of(64, 1);
  clock.intervals(completion(0us, 100us, {1024, 3072}));
  EXPECT_TRUE(clock.intervals(completion(100us, 200us, {4096, 4096})).empty());
  EXPECT_TRUE(clock.trusted());
  EXPECT_EQ(clock.resolution_ns(), 1024);
}

TEST(Selection, PrefersARealGpuAndMatchesPartOfAName) {
  std::vector<DeviceInfo> devices;
  for (const auto& [name, type] : {std::pair{"llvmpipe (256 bits)", DeviceType::cpu},
                                   {"Iris Xe", DeviceType::integrated},
                                   {"RTX 4090", DeviceType::discrete}}) {
    devices.emplace_back().name = name;
    devices.back().type = type;
    devices.back().index = static_cast<std::uint32_t>(devices.size() - 1);
  }
  EXPECT_EQ(select_device(devices, "").index, 2U);
  EXPECT_EQ(select_device(devices, "0").index, 0U);
  EXPECT_EQ(select_device(devices, "IRIS").index, 1U);
  EXPECT_EQ(select_device(devices, "4090").index, 2U);
  EXPECT_THROW(select_device(devices, "4"), DeviceError);
  devices[2].unusable = "too old";
  EXPECT_EQ(select_device(devices, "").index, 1U);
}

TEST(Counters, ARatioNeedsAllItsCountersAndADivisor) {
  std::vector<Counter> counters{{"L2T-total-cache-hit", std::uint64_t{3}},
                                {"L2T-total-cache-miss", std::uint64_t{1}},
                                {"compute-active-cycles", std::uint64_t{5}},
                                {"cycle-count", std::uint64_t{0}},
                                {"QPU-stalls-TMU", std::uint64_t{1}}};
  const std::vector<Counter> ratios = counter_ratios(counters);
  ASSERT_EQ(ratios.size(), 1U);
  EXPECT_EQ(ratios[0].name, "L2 hit rate");
  EXPECT_EQ(as_number(ratios[0].value), 75);
}

TEST(Counters, ThePresetGoesByDriverAndNotByVendor) {
  std::vector<CounterInfo> offered(2);
  offered[0].name = "cycle-count";
  offered[1].name = "cycle_count";
  DeviceInfo device;
  device.driver_id = "MesaV3DV";
  EXPECT_EQ(CounterSet(offered, {}, device).indices(), std::vector{0U});
  device.driver_id = "BroadcomProprietary";
  EXPECT_EQ(CounterSet(offered, {}, device).indices(), std::vector{1U});
}

}  // namespace
}  // namespace vkbench::harness
