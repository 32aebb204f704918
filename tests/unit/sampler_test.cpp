#include "harness/timing/sampler.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace vkbench::harness {
namespace {

using namespace std::chrono_literals;

/// A GPU on a fake clock. `slowdown` gives how many times slower than its best it is now.
class FakeGpu final : public Stopwatch, public ClockControls {
 public:
  std::function<double()> slowdown = [] { return 1.0; };
  double work_ns = 100'000;
  double jitter = 0;
  Nanoseconds heavy_load{};  ///< Since it last rested
  Nanoseconds heating{};
  Nanoseconds rested{};
  Nanoseconds last_heated{};

  Nanoseconds now() override { return now_; }
  void sleep(Nanoseconds duration) override {
    now_ += duration;
    rested += duration;
    heavy_load = std::max(Nanoseconds{}, heavy_load - 10 * duration);
  }
  double canary_ns() override { return spend(48'000 * slowdown()); }
  double canary_noise_ns() override { return 0; }
  void load() override {
    heating += Nanoseconds(spend(4e6));
    last_heated = now_;
  }

  Sample sample() {
    const double ns = spend(work_ns * slowdown() * (1 + jitter * noise_(random_)));
    return {.host_ns = ns + 10'000, .device_ns = ns};
  }

  Measurement measure(const SamplingRules& rules = {.budget = 500ms}, bool heat = true) {
    ClockGovernor governor(*this, *this, heat);
    Sampler sampler(rules, {.main = [this] { return sample(); }}, *this, &governor);
    governor.heat();
    while (sampler.wants_round()) sampler.take_round();
    return sampler.finish().value();
  }

 private:
  double spend(double ns) {
    now_ += Nanoseconds(ns);
    heavy_load += Nanoseconds(ns);
    return ns;
  }

  Nanoseconds now_{};
  std::mt19937 random_{1};
  std::uniform_real_distribution<double> noise_{-1, 1};
};

auto dropped_rounds(const Time& time) {
  return std::ranges::count(time.rounds, false, &Round::kept);
}

TEST(Sampler, ASteadyClockStopsOnceTheIntervalCloses) {
  FakeGpu gpu;
  const auto [time, sagged] = gpu.measure();
  EXPECT_EQ(time.summary.median_ns, 100'000);
  EXPECT_EQ(time.round_trip_median_ns, 110'000);
  EXPECT_EQ(time.stop, Stop::interval);
  EXPECT_EQ(time.rounds.size(), 10U);
  EXPECT_GE(time.warmups, 8U);
  EXPECT_FALSE(sagged);
  EXPECT_GE(gpu.heating, 480ms);
  EXPECT_LE(gpu.heating, 520ms);
}

TEST(Sampler, TightRoundsAreShortButGiveTheSamplesAskedFor) {
  FakeGpu gpu;
  gpu.work_ns = 1e6;
  EXPECT_EQ(gpu.measure().time.summary.count, 70U);
  EXPECT_GE(gpu.measure({.budget = 500ms, .min_samples = 100}).time.summary.count, 100U);
}

TEST(Sampler, NoisySamplesEndWithTheBudget) {
  FakeGpu gpu;
  gpu.work_ns = 1e6;
  gpu.jitter = 0.5;
  const Time time = gpu.measure().time;
  EXPECT_EQ(time.stop, Stop::budget);
  EXPECT_GT(time.summary.relative_interval(), 0.005);
  EXPECT_LT(gpu.now() - gpu.heating, 560ms);
}

TEST(Sampler, SlowWorkStillGetsFiveRounds) {
  FakeGpu gpu;
  gpu.work_ns = 1e9;
  const Time time = gpu.measure().time;
  EXPECT_EQ(time.rounds.size(), 5U);
  EXPECT_EQ(time.summary.count, 5U);
  EXPECT_EQ(time.warmups, 1U);
}

TEST(Sampler, AClockThatHoldsALowStepIsHeatedPastIt) {
  const auto measure = [](bool heat) {
    FakeGpu gpu;
    gpu.slowdown = [&] { return gpu.heating < 390ms ? 4.6 : gpu.heating < 600ms ? 2.0 : 1.0; };
    return gpu.measure({.budget = 500ms}, heat).time.summary.median_ns;
  };
  EXPECT_EQ(measure(true), 100'000);
  EXPECT_DOUBLE_EQ(measure(false), 460'000);
}

TEST(Sampler, AClockThatFallsUnderLightLoadIsReheated) {
  FakeGpu gpu;
  gpu.slowdown = [&] { return gpu.now() - gpu.last_heated > 30ms ? 3.0 : 1.0; };
  const auto [time, sagged] = gpu.measure();
  EXPECT_EQ(time.summary.p99_ns, 100'000);
  EXPECT_GT(dropped_rounds(time), 0);
  EXPECT_FALSE(sagged);
}

TEST(Sampler, AClockThatDipsUnderSustainedLoadIsRested) {
  FakeGpu gpu;
  gpu.slowdown = [&] { return gpu.heavy_load > 550ms ? 1.4 : 1.0; };
  const auto [time, sagged] = gpu.measure();
  EXPECT_EQ(time.summary.p99_ns, 100'000);
  EXPECT_GT(gpu.rested, 0ms);
  EXPECT_LE(gpu.heating, 520ms);
  EXPECT_FALSE(sagged);
}

TEST(Sampler, AClockThatNeverSettlesGetsAFlaggedFigureInBoundedTime) {
  FakeGpu gpu;
  gpu.slowdown = [&] { return 1 + std::max(0.0, (gpu.now() - 400ms) / 500ms); };
  const auto [time, sagged] = gpu.measure();
  EXPECT_TRUE(sagged);
  EXPECT_GT(time.summary.median_ns, 100'000);
  EXPECT_LT(gpu.now(), 4s);
}

TEST(Sampler, AFasterClockSeenLaterCondemnsEarlierRounds) {
  FakeGpu gpu;
  gpu.slowdown = [&] { return gpu.now() < 540ms ? 1.2 : 1.0; };
  const Time time = gpu.measure().time;
  EXPECT_EQ(time.summary.p99_ns, 100'000);
  EXPECT_FALSE(time.rounds.front().kept);
}

TEST(Sampler, OneShortCanaryCondemnsNothing) {
  for (const int short_one : {1, 50}) {
    FakeGpu gpu;
    gpu.slowdown = [calls = 0, short_one]() mutable { return ++calls == short_one ? 0.5 : 1.0; };
    const auto [time, sagged] = gpu.measure();
    EXPECT_EQ(time.canary_best_ns, 48'000);
    EXPECT_EQ(dropped_rounds(time), 0);
    EXPECT_FALSE(sagged);
  }
}

TEST(Sampler, ExactCountsSurviveRetakes) {
  FakeGpu gpu;
  gpu.work_ns = 5e6;
  gpu.slowdown = [&] { return gpu.heavy_load > 600ms ? 1.4 : 1.0; };
  const Time time = gpu.measure({.budget = 500ms, .iterations = 37, .warmups = 2}).time;
  EXPECT_GT(dropped_rounds(time), 0);
  EXPECT_EQ(time.samples_ns, std::vector(37, 5e6));
  EXPECT_EQ(time.warmups, 2U);
}

TEST(Sampler, OneSampleWithNoDeviceTimeMovesTheRowToTheHostClock) {
  FakeGpu gpu;
  int taken = 0;
  const auto take = [&] {
    Sample sample = gpu.sample();
    if (++taken == 300) sample.device_ns.reset();
    return sample;
  };
  Sampler sampler({.budget = 500ms}, {.main = take}, gpu, nullptr);
  while (sampler.wants_round()) sampler.take_round();
  const Time time = sampler.finish().value().time;
  EXPECT_EQ(time.clock, Clock::host);
  EXPECT_EQ(time.summary.min_ns, 110'000);
}

}  // namespace
}  // namespace vkbench::harness
