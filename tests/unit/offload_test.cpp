#include <gtest/gtest.h>

#include <map>

#include "probes/idct_verdicts.hpp"

namespace vkbench::probes {
namespace {

/// A timed row for a frame that is `width` by 8. It is on the GPU if it has no threads.
Result timed_row(const std::string& variant, double ns, std::uint64_t threads = 0,
                 std::uint64_t width = 8) {
  Result row;
  row.probe = "idct";
  row.label = std::to_string(width) + "x8/dense";
  row.name = row.variant = variant;
  row.on = threads == 0 ? Processor::gpu : Processor::cpu;
  row.params = {{"width", width}, {"height", std::uint64_t{8}}, {"pattern", std::string("dense")}};
  if (threads > 0) row.params.emplace_back("threads", threads);
  row.time.emplace().summary.median_ns = ns;
  row.time->samples_ns = {ns};
  return row;
}

std::map<std::string, Value> last_verdict(const std::vector<Result>& rows) {
  const Params values = idct_verdicts(rows).back().values;
  return {values.begin(), values.end()};
}

TEST(Offload, BandsStartAtTheirLimits) {
  for (const auto& [cpu_ns, band] : std::map<double, std::string>{{99, "RED"},
                                                                  {100, "ORANGE"},
                                                                  {499, "ORANGE"},
                                                                  {500, "YELLOW"},
                                                                  {999, "YELLOW"},
                                                                  {1000, "GREEN"}})
    EXPECT_EQ(last_verdict({timed_row("tuned", 1000), timed_row("vector", cpu_ns, 1)})["band"],
              Value(band));
}

TEST(Offload, ComparesTheBestRoundTripWithTheBestCore) {
  std::vector rows{timed_row("lanes", 100),     timed_row("tuned", 10),
                   timed_row("transfer", 800),  timed_row("scalar", 900, 1),
                   timed_row("libvpx", 200, 1), timed_row("vector", 300, 1),
                   timed_row("threads", 50, 4), timed_row("failed", 1)};
  rows[1].time->round_trip_median_ns = 110;
  rows.back().time.reset();
  auto values = last_verdict(rows);
  EXPECT_EQ(values["gpu"], Value("lanes"));
  EXPECT_EQ(values["baseline"], Value("libvpx"));
  EXPECT_EQ(values["r"], Value(2.0));
  EXPECT_EQ(values["r_all_cores"], Value(0.5));
  EXPECT_EQ(values["r_with_transfers"], Value(0.25));
}

TEST(Offload, NeedsBothSides) {
  EXPECT_TRUE(idct_verdicts(std::vector{timed_row("tuned", 1)}).empty());
  EXPECT_TRUE(idct_verdicts(std::vector{timed_row("vector", 1, 1)}).empty());
}

TEST(Offload, AWinCountsOnlyIfItLasts) {
  std::vector<Result> rows;
  for (const auto& [width, cpu_ns] : {std::pair{32, 200}, {8, 200}, {24, 100}, {16, 99}}) {
    rows.push_back(timed_row("tuned", 100, 0, width));
    rows.push_back(timed_row("vector", cpu_ns, 1, width));
    rows.push_back(timed_row("threads", cpu_ns / 4.0, 4, width));
  }
  auto values = last_verdict(rows);
  EXPECT_EQ(values["one_core_from"], Value("24x8"));
  EXPECT_EQ(values["all_cores_wins"], Value(false));
  EXPECT_FALSE(values.contains("all_cores_from"));
}

TEST(Offload, ConcurrentRatesCountTheFramesThatWereHeldUp) {
  std::vector rows{timed_row("threads", 100, 2), timed_row("tuned", 1000),
                   timed_row("threads", 100, 2)};
  rows[1].params.emplace_back("threads", std::uint64_t{2});
  for (Result* row : {&rows[1], &rows[2]}) row->params.emplace_back("concurrent", true);
  rows[2].time->samples_ns = {100, 100, 400};
  auto values = last_verdict(rows);
  EXPECT_EQ(values["total_items_per_s"], Value(6e6));
  EXPECT_EQ(values["gain"], Value(0.6));
}

}  // namespace
}  // namespace vkbench::probes
