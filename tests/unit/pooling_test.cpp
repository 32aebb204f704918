#include <gtest/gtest.h>

#include "stats/pooling.hpp"
#include "stats/statistics.hpp"

namespace vkbench {
namespace {

/// One process of a run with one case, whose 100 samples all take `ns`.
Run process_taking(double ns, Status status = Status::ok) {
  Run run;
  Result& result = run.results.emplace_back();
  result.status = status;
  if (status != Status::ok) return run;
  result.check.emplace().runs = 10;
  Time& time = result.time.emplace();
  time.samples_ns.assign(100, ns);
  time.rounds = {{.median_ns = ns, .count = 100}};
  time.summary = summarize(time.samples_ns);
  return run;
}

Result pooled(const std::vector<vkbench::Run>& processes) {
  return pool_processes(processes).results.at(0);
}

TEST(Pooling, TheIntervalCoversTheSpreadBetweenProcesses) {
  const Result result = pooled({process_taking(100), process_taking(130), process_taking(100)});
  EXPECT_EQ(result.time->summary.median_ns, 100);
  EXPECT_EQ(result.time->summary.interval_high_ns, 130);
  EXPECT_EQ(result.check->runs, 30);
}

TEST(Pooling, OneWrongProcessLeavesNoTime) {
  const Result result = pooled({process_taking(100), process_taking(0, Status::mismatch)});
  EXPECT_EQ(result.status, Status::mismatch);
  EXPECT_FALSE(result.time);
}

TEST(Pooling, TwoVersionsOfAShaderLeaveNoTime) {
  std::vector processes{process_taking(100), process_taking(100)};
  processes[1].results[0].shader_hash = 1;
  EXPECT_EQ(pooled(processes).status, Status::error);
  EXPECT_FALSE(pooled(processes).time);
}

TEST(Pooling, AnInterruptedProcessLosesNothing) {
  const Result result = pooled({process_taking(100), process_taking(0, Status::skipped)});
  EXPECT_EQ(result.status, Status::ok);
  EXPECT_EQ(result.time->summary.count, 100);
}

TEST(Pooling, TwoClocksAreNeverMixed) {
  std::vector processes{process_taking(100), process_taking(900)};
  processes[0].results[0].time->clock = Clock::device;
  const Result result = pooled(processes);
  EXPECT_EQ(result.time->summary.p99_ns, 100);
  EXPECT_EQ(result.warnings.size(), 1);
}

}  // namespace
}  // namespace vkbench
