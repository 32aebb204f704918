#include "probes/roofline.hpp"

#include <gtest/gtest.h>

namespace vkbench::probes {
namespace {

Result measured(const std::string& probe, const std::string& label, const std::string& variant,
                double median_ns, std::optional<Throughput> throughput) {
  Result result;
  result.name = probe + '/' + label + (label.empty() ? "" : "/") + variant;
  result.probe = probe;
  result.label = label;
  result.variant = variant;
  result.time.emplace().summary.median_ns = median_ns;
  result.throughput = std::move(throughput);
  return result;
}

Throughput moving(double bytes_per_s) { return {bytes_per_s, std::nullopt, ""}; }

/// On a device with 1 µs dispatches, 1,000 Gop/s, and 400 GB/s from cache or 100 from memory.
Result placed(Result kernel, std::uint64_t working_set, Cache cache = Cache::warm) {
  kernel.time->working_set_bytes = working_set;
  kernel.time->cache = cache;
  std::vector<Result> results{std::move(kernel),
                              measured("peak", "", "dispatch", 1000, std::nullopt),
                              measured("peak", "", "fp32", 1, Throughput{{}, {}, "", 1e12, "fp32"}),
                              measured("memory", "1MiB", "write", 1, moving(200e9)),
                              measured("memory", "1MiB", "read", 1, moving(400e9)),
                              measured("memory", "64MiB", "copy", 1, moving(100e9)),
                              measured("memory", "", "shared", 1, moving(9000e9))};
  place_on_roofline(results);
  return results.front();
}

TEST(Roofline, TakesTheBandwidthOfTheWorkingSet) {
  const Result kernel = measured("run", "", "k", 1e6, moving(80e9));
  EXPECT_EQ(placed(kernel, KiB).roofline.value().ceiling, "memory/1MiB/read");
  EXPECT_DOUBLE_EQ(placed(kernel, 63 * MiB).roofline.value().share, 0.2);
  EXPECT_DOUBLE_EQ(placed(kernel, 64 * MiB).roofline.value().share, 0.8);
  EXPECT_DOUBLE_EQ(placed(kernel, KiB, Cache::cold).roofline.value().share, 0.8);
}

TEST(Roofline, NamesTheTightestBound) {
  const Throughput busy{10e9, {}, "", 500e9, "fp32"};
  EXPECT_EQ(placed(measured("run", "", "k", 1e6, busy), GiB).roofline.value().bound,
            Bound::arithmetic);
  const Roofline brief = placed(measured("run", "", "k", 1250, busy), GiB).roofline.value();
  EXPECT_EQ(brief.bound, Bound::launch);
  EXPECT_DOUBLE_EQ(brief.share, 0.8);
}

TEST(Roofline, WarnsOfAFigureAboveItsCeiling) {
  EXPECT_EQ(placed(measured("run", "", "k", 1e6, moving(101e9)), GiB).warnings.size(), 0);
  EXPECT_EQ(placed(measured("run", "", "k", 1e6, moving(110e9)), GiB).warnings.size(), 1);
}

TEST(Roofline, GivesNoShareWithoutTheRightCeiling) {
  EXPECT_FALSE(
      placed(measured("run", "", "k", 1e6, Throughput{1e9, {}, "", 1e9, "fp64"}), GiB).roofline);
  EXPECT_FALSE(placed(measured("idct", "8x8", "transfer", 1e6, moving(1e9)), GiB).roofline);
  EXPECT_FALSE(placed(measured("memcpy", "1GiB", "upload", 1e6, moving(1e9)), GiB).roofline);
}

}  // namespace
}  // namespace vkbench::probes
