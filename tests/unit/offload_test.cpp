#include <gtest/gtest.h>

#include <map>

#include "analysis/offload/offload.hpp"
#include "report/verdicts/verdicts.hpp"

namespace vkbench::analysis {
namespace {

using Kind = CaseAxis::Kind;

/// A timed row for `blocks` blocks. It is on the GPU if it has no threads.
Result timed_row(const std::string& variant, double ns, std::uint64_t threads = 0,
                 std::uint64_t blocks = 1) {
  Result row;
  row.name = row.variant = variant;
  row.on = threads == 0 ? Processor::gpu : Processor::cpu;
  row.role = threads == 0   ? CaseRole::kernel
             : threads == 1 ? CaseRole::baseline
                            : CaseRole::threaded_baseline;
  row.axes = {{"blocks", Kind::size, blocks, std::to_string(8 * blocks) + "x8"}};
  if (threads > 0) row.axes.push_back({"threads", Kind::threads, threads});
  row.time.emplace().summary.median_ns = ns;
  row.time->samples_ns = {ns};
  return row;
}

std::map<std::string, Value> values_of(const std::vector<Verdict>& verdicts) {
  const Params values = report::worded(verdicts, {}).at(0).values;
  return {values.begin(), values.end()};
}

TEST(Offload, BandsStartAtTheirLimits) {
  for (const auto& [cpu_ns, band] : std::map<double, std::string>{{99, "RED"},
                                                                  {100, "ORANGE"},
                                                                  {499, "ORANGE"},
                                                                  {500, "YELLOW"},
                                                                  {999, "YELLOW"},
                                                                  {1000, "GREEN"}})
    EXPECT_EQ(values_of(offload_verdicts(
                  std::vector{timed_row("tuned", 1000), timed_row("vector", cpu_ns, 1)}))["band"],
              Value(band));
}

TEST(Offload, ComparesTheBestRoundTripWithTheBestCore) {
  std::vector rows{timed_row("lanes", 100),     timed_row("tuned", 10),
                   timed_row("transfer", 800),  timed_row("scalar", 900, 1),
                   timed_row("libvpx", 200, 1), timed_row("vector", 300, 1),
                   timed_row("threads", 50, 4), timed_row("failed", 1)};
  rows[1].time->round_trip_median_ns = 110;
  rows.back().time.reset();
  rows[2].role = CaseRole::transfer;
  auto values = values_of(offload_verdicts(rows));
  EXPECT_EQ(values["gpu"], Value("lanes"));
  EXPECT_EQ(values["baseline"], Value("libvpx"));
  EXPECT_EQ(values["r"], Value(2.0));
  EXPECT_EQ(values["r_all_cores"], Value(0.5));
  EXPECT_EQ(values["r_with_transfers"], Value(0.25));
}

TEST(Offload, NeedsBothSides) {
  EXPECT_TRUE(offload_verdicts(std::vector{timed_row("tuned", 1)}).empty());
  EXPECT_TRUE(offload_verdicts(std::vector{timed_row("vector", 1, 1)}).empty());
}

TEST(Offload, AWinCountsOnlyIfItLasts) {
  std::vector<Result> rows;
  for (const auto& [blocks, cpu_ns] : {std::pair{4, 300}, {1, 300}, {3, 200}, {2, 110}}) {
    rows.push_back(timed_row("tuned", 100, 0, blocks));
    rows.push_back(timed_row("vector", cpu_ns, 1, blocks));
    rows.push_back(timed_row("threads", cpu_ns / 4.0, 4, blocks));
  }
  auto values = values_of(crossover_verdicts(rows));
  EXPECT_EQ(values["one_core_from"], Value("24x8"));
  EXPECT_EQ(values["all_cores_wins"], Value(false));
  EXPECT_FALSE(values.contains("all_cores_from"));
  EXPECT_NE(report::worded(crossover_verdicts(rows), {})
                .at(0)
                .text.find("from 24x8 up (within the noise from 8x8)"),
            std::string::npos);
}

TEST(Offload, NothingWinsWithinTheNoise) {
  const auto verdict_at = [](double r) {
    std::vector rows{timed_row("tuned", 1000), timed_row("transfer", 1001),
                     timed_row("vector", 1000 * r, 1), timed_row("threads", 999 * r, 4)};
    rows[1].role = CaseRole::transfer;
    return offload_verdicts(rows);
  };
  for (const double r : {0.95, 1.05}) {
    const std::string text = report::worded(verdict_at(r), {}).at(0).text;
    for (const char* claim : {"wins", "loses", "beats", "slower"})
      EXPECT_EQ(text.find(claim), std::string::npos) << text;
    EXPECT_NE(text.find("within the noise"), std::string::npos);
    auto values = values_of(verdict_at(r));
    EXPECT_LT(values["r_low"], Value(1.0));
    EXPECT_GT(values["r_high"], Value(1.0));
  }
  EXPECT_EQ(report::worded(verdict_at(3), {}).at(0).text.find("noise"), std::string::npos);
  EXPECT_EQ(values_of(verdict_at(3))["clear"], Value(true));
}

TEST(Offload, ConcurrentRatesCountTheFramesThatWereHeldUp) {
  std::vector rows{timed_row("threads", 100, 2), timed_row("tuned", 1000),
                   timed_row("threads", 100, 2)};
  rows[1].axes.push_back({"threads", Kind::threads, std::uint64_t{2}});
  for (Result* row : {&rows[1], &rows[2]})
    row->axes.push_back({"concurrent", Kind::contention, true});
  rows[2].time->samples_ns = {100, 100, 400};
  auto values = values_of(concurrent_verdicts(rows));
  EXPECT_EQ(values["total_items_per_s"], Value(6e6));
  EXPECT_EQ(values["gain"], Value(0.6));
}

}  // namespace
}  // namespace vkbench::analysis
