#include "analysis/roofline.hpp"

#include <gtest/gtest.h>

#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

/// Its name tells nothing, except to the test.
Result measured(CaseRole role, std::string name, double median_ns,
                std::optional<Throughput> throughput) {
  Result result;
  result.name = std::move(name);
  result.role = role;
  result.time.emplace().summary.median_ns = median_ns;
  result.throughput = std::move(throughput);
  return result;
}

Throughput moving(double bytes_per_s) { return {bytes_per_s, std::nullopt, ""}; }

Result stream(std::string name, std::uint64_t size, double bytes_per_s) {
  Result result = measured(CaseRole::bandwidth_ceiling, std::move(name), 1, moving(bytes_per_s));
  result.axes = {{"size", CaseAxis::Kind::size, size}};
  return result;
}

/// On a device with 1 µs dispatches, 1,000 Gop/s, and 400 GB/s from cache or 100 from memory.
Result placed(Result kernel, std::uint64_t working_set, Cache cache = Cache::warm) {
  kernel.time->working_set_bytes = working_set;
  kernel.time->cache = cache;
  std::vector<Result> results{
      std::move(kernel),
      measured(CaseRole::launch_ceiling, "dispatch", 1000, std::nullopt),
      measured(CaseRole::arithmetic_ceiling, "fp32", 1, Throughput{{}, {}, "", 1e12, "fp32"}),
      stream("write", 1 * MiB, 200e9),
      stream("read", 1 * MiB, 400e9),
      stream("copy", 64 * MiB, 100e9),
      measured(CaseRole::shared_memory_ceiling, "shared", 1, moving(9000e9))};
  place_on_roofline(results);
  return results.front();
}

TEST(Roofline, TakesTheBandwidthOfTheWorkingSet) {
  const Result kernel = measured(CaseRole::kernel, "k", 1e6, moving(80e9));
  EXPECT_EQ(placed(kernel, KiB).roofline.value().ceiling, "read");
  EXPECT_DOUBLE_EQ(placed(kernel, 63 * MiB).roofline.value().share, 0.2);
  EXPECT_DOUBLE_EQ(placed(kernel, 64 * MiB).roofline.value().share, 0.8);
  EXPECT_DOUBLE_EQ(placed(kernel, KiB, Cache::cold).roofline.value().share, 0.8);
}

TEST(Roofline, NamesTheTightestBound) {
  const Throughput busy{10e9, {}, "", 500e9, "fp32"};
  EXPECT_EQ(placed(measured(CaseRole::kernel, "k", 1e6, busy), GiB).roofline.value().bound,
            Bound::arithmetic);
  const Roofline brief = placed(measured(CaseRole::kernel, "k", 1250, busy), GiB).roofline.value();
  EXPECT_EQ(brief.bound, Bound::launch);
  EXPECT_DOUBLE_EQ(brief.share, 0.8);
}

TEST(Roofline, WarnsOfAFigureAboveItsCeiling) {
  EXPECT_EQ(placed(measured(CaseRole::kernel, "k", 1e6, moving(101e9)), GiB).warnings.size(), 0);
  EXPECT_EQ(placed(measured(CaseRole::kernel, "k", 1e6, moving(110e9)), GiB).warnings.size(), 1);
}

TEST(Roofline, GivesNoShareWithoutTheRightCeiling) {
  EXPECT_FALSE(
      placed(measured(CaseRole::kernel, "k", 1e6, Throughput{1e9, {}, "", 1e9, "fp64"}), GiB)
          .roofline);
  EXPECT_FALSE(placed(measured(CaseRole::transfer, "k", 1e6, moving(1e9)), GiB).roofline);
  EXPECT_FALSE(placed(measured(CaseRole::baseline, "k", 1e6, moving(1e9)), GiB).roofline);
}

}  // namespace
}  // namespace vkbench::analysis
