#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "profile/capture/variation.hpp"
#include "profile/tally.hpp"
#include "profile/timeline.hpp"

namespace vkbench::profile {
namespace {

using Times = std::vector<std::int64_t>;

struct Charged {
  explicit Charged(std::span<const Timeline::Interval> intervals, std::size_t window = 1000)
      : timeline(
            [this](const Timeline::Interval& each, double share) {
              totals[each.row] += share * static_cast<double>(each.end - each.start);
            },
            window) {
    for (const Timeline::Interval& each : intervals) timeline.add(each);
    timeline.finish();
  }

  std::map<std::uint32_t, double> totals;
  Timeline timeline;
};

TEST(Timeline, WorkThatOverlapsSharesTheTimeEqually) {
  const Charged charged(std::vector<Timeline::Interval>{
      {50, 150, 1}, {0, 100, 0}, {200, 210, 0}, {140, 170, Timeline::overhead}});
  EXPECT_EQ(charged.totals, (std::map<std::uint32_t, double>{{0, 85}, {1, 75}}));
  EXPECT_EQ(charged.timeline.busy_ns(), 160);
  EXPECT_EQ(charged.timeline.overhead_ns(), 20);
  EXPECT_EQ(charged.timeline.waiting_ns(), 30);
}

TEST(Timeline, NoMomentIsCountedTwiceHoweverLateWorkIsReported) {
  EXPECT_TRUE(rc::check([] {
    std::vector<Timeline::Interval> intervals(*rc::gen::inRange(1, 40));
    for (Timeline::Interval& each : intervals) {
      each.start = *rc::gen::inRange(0, 1000);
      each.end = each.start + *rc::gen::inRange(1, 100);
      each.row = *rc::gen::inRange(0U, 3U);
    }
    const Charged charged(intervals, *rc::gen::inRange(2U, 50U));
    double sum = 0;
    for (const auto& [row, total] : charged.totals) sum += total;
    RC_ASSERT(std::abs(sum - charged.timeline.busy_ns()) < 1e-6);
    RC_ASSERT(charged.timeline.waiting_ns() >= 0);
    RC_ASSERT(
        sum + charged.timeline.waiting_ns() - 1e-6 <=
        static_cast<double>(std::ranges::max(intervals, {}, &Timeline::Interval::end).end -
                            std::ranges::min(intervals, {}, &Timeline::Interval::start).start));
  }));
}

TEST(ClockMap, KeepsTheDevicesGapsAcrossAWrap) {
  ClockMap clock(2);
  EXPECT_EQ(clock.place(std::vector<std::uint64_t>{65500, 65530}, 16, {1000, 5000}),
            (Times{1000, 1060}));
  EXPECT_EQ(clock.place(std::vector<std::uint64_t>{65535, 9}, 16, {1010, 5000}),
            (Times{1070, 1090}));
}

TEST(ClockMap, WorkLiesBetweenItsSubmissionAndTheSightOfItsEnd) {
  ClockMap clock(1);
  clock.place(std::vector<std::uint64_t>{500, 600}, 64, {0, 1000});
  EXPECT_EQ(clock.place(std::vector<std::uint64_t>{0, 10, 5}, 64, {2000, 3000}),
            (Times{2000, 2010, 2010}));
  EXPECT_EQ(clock.place(std::vector<std::uint64_t>{1000, 2000, 5000}, 64, {4000, 4400}),
            (Times{4000, 4100, 4400}));
}

TEST(DivideTime, TakesTheCostOfTimestampsOffEachKernelEqually) {
  EXPECT_EQ(divide_time(2400, {2300, 700}), (std::vector<double>{2000, 400}));
  EXPECT_EQ(divide_time(6000, {2000, 1000}), (std::vector<double>{4000, 2000}));
  EXPECT_EQ(divide_time(100, {0, 0}), (std::vector<double>{50, 50}));
}

TEST(Tally, ItsSampleStandsForTheWholeRun) {
  Tally tally;
  for (int call = 0; call < 100'000; ++call) tally.add_call(call);
  const Time time = tally.time();
  EXPECT_EQ(time.samples_ns.size(), 1000U);
  EXPECT_TRUE(std::ranges::is_sorted(time.samples_ns));
  EXPECT_NEAR(time.summary.median_ns, 50'000, 5000);
}

template <class Value>
TomlLines keys_for(const char* type, const std::vector<Value>& expected,
                   const std::vector<Value>& actual) {
  const std::span bytes = std::as_bytes(std::span(expected));
  return keys_that_allow({.name = "y",
                          .after = {bytes.begin(), bytes.end()},
                          .layout = shader::Layout::array_of("y", *shader::Scalar::named(type))},
                         std::as_bytes(std::span(actual)));
}

TEST(Variation, OnlyAnotherOrderOrAnotherRoundingIsAllowedFor) {
  EXPECT_EQ(keys_for<int>("u32", {1, 2, 3}, {3, 1, 2}), TomlLines{"order = \"any\""});
  EXPECT_EQ(keys_for<float>("f32", {1, 2}, {1.0000002F, 2}), TomlLines{"relative = 1e-05"});
  EXPECT_EQ(keys_for<float>("f32", {0, 200}, {2e-5F, 200}), TomlLines{"absolute = 1e-03"});
  EXPECT_EQ(keys_for<float>("u32", {1, 2}, {1.0000002F, 2}),
            (TomlLines{"type = \"f32\"", "relative = 1e-05"}));
  EXPECT_EQ(keys_for<float>("f32", {1, 2}, {1.1F, 2}), TomlLines{});
  EXPECT_EQ(keys_for<int>("u32", {1000000, 2}, {1000001, 2}), TomlLines{});
}

}  // namespace
}  // namespace vkbench::profile
