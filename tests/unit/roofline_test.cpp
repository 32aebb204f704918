#include <gtest/gtest.h>

#include "analysis/roofline/roofline.hpp"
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

Result stream(std::string name, std::uint64_t size, double bytes_per_s,
              CaseRole role = CaseRole::bandwidth_ceiling) {
  Result result = measured(role, std::move(name), 1, moving(bytes_per_s));
  result.axes = {{"size", CaseAxis::Kind::size, size}};
  return result;
}

/// On a device with 1 µs dispatches, 1,000 Gop/s, and 400 GB/s from cache or 100 from memory.
/// Its images give 800 and 50.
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
      stream("near image", 1 * MiB, 800e9, CaseRole::image_ceiling),
      stream("far image", 128 * MiB, 50e9, CaseRole::image_ceiling),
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

TEST(Roofline, HoldsImagesToTheirOwnRate) {
  const auto limit = [](std::uint64_t working_set, std::uint64_t in_images) {
    Result kernel = measured(CaseRole::kernel, "k", 1e6, moving(40e9));
    kernel.time->image_bytes = in_images;
    const Roofline roofline = placed(kernel, working_set).roofline.value();
    EXPECT_DOUBLE_EQ(roofline.least_ns, roofline.share * 1e6);
    return std::pair(roofline.ceiling, std::lround(100 * roofline.share));
  };
  using Limit = std::pair<std::string, long>;
  EXPECT_EQ(limit(GiB, GiB), Limit("far image", 80));
  EXPECT_EQ(limit(GiB, 768 * MiB), Limit("far image", 60));
  EXPECT_EQ(limit(GiB, MiB), Limit("copy", 40));
  EXPECT_EQ(limit(2 * MiB, MiB), Limit("near image", 5));
  EXPECT_EQ(limit(64 * MiB, 64 * MiB), Limit("copy", 40));  // No image was measured near that size
}

TEST(Roofline, SharesOneLaunchAmongTheOperationsOfARun) {
  Result kernel = measured(CaseRole::kernel, "k", 500, moving(1e9));
  kernel.time->operations = 8;
  const Result result = placed(kernel, KiB);
  EXPECT_DOUBLE_EQ(result.roofline.value().share, 0.25);
  EXPECT_TRUE(result.warnings.empty());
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
