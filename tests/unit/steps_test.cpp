#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/history/drift.hpp"

namespace vkbench::analysis {
namespace {

/// The runs at which a series steps. Each has one process, whose time is `ns(run)`.
std::vector<std::size_t> steps_in(std::size_t count, const Reading& model, const auto& ns) {
  std::vector<Reading> readings(count, model);
  std::vector<Readings> runs;
  for (Reading& reading : readings) {
    reading.ns = ns(runs.size());
    reading.time.value = std::log(reading.ns);
    runs.emplace_back(&reading, 1);
  }
  std::vector<std::size_t> places;
  for (const LevelStep& step : find_steps(runs, usual_threshold, risk_in_all / 100))
    places.push_back(step.run);
  return places;
}

TEST(Steps, AThousandRunsThatFlipBetweenTwoTimesHaveNone) {
  std::mt19937 dice(1);
  const Reading fence{.jump_ns = 20'000, .rounds = 10, .noise = Noise::host_clock};
  EXPECT_TRUE(steps_in(1000, fence, [&](std::size_t) { return dice() % 2 ? 37e3 : 50e3; }).empty());
}

TEST(Steps, AreFoundAtTheirRunAmongJumps) {
  std::mt19937 dice(1);
  const Reading dispatch{.jump_ns = 256, .rounds = 10};
  for (std::size_t at = 5; at < 25; ++at) {
    const auto ns = [&](std::size_t run) {
      return (run < at ? 4064 : 4600) + (dice() % 5 ? 0 : 224);
    };
    EXPECT_EQ(steps_in(30, dispatch, ns), std::vector{at});
  }
}

/// In how many of 200 histories of 30 noisy runs a drift is found.
int drifts_among(const auto& level) {
  std::mt19937 dice(1);
  int found = 0;
  for (int history = 0; history < 200; ++history) {
    std::vector<Reading> readings(30, {.rounds = 10, .noise = Noise::host_clock});
    std::vector<Readings> runs;
    for (Reading& reading : readings) {
      reading.ns = 1e6 * level(runs.size()) * (1 + static_cast<double>(dice() % 100) / 1000);
      reading.time.value = std::log(reading.ns);
      runs.emplace_back(&reading, 1);
    }
    const std::vector<LevelStep> steps = find_steps(runs, usual_threshold, risk_in_all);
    found += find_drift(runs, steps, usual_threshold, risk_in_all) ? 1 : 0;
  }
  return found;
}

TEST(Drift, IsFoundInCreepAndSeldomInNoiseOrAStep) {
  EXPECT_GE(drifts_among([](std::size_t run) { return std::pow(1.01, run); }), 190);
  EXPECT_LE(drifts_among([](std::size_t /*run*/) { return 1.0; }), 10);
  EXPECT_LE(drifts_among([](std::size_t run) { return run < 15 ? 1.0 : 1.3; }), 10);
}

}  // namespace
}  // namespace vkbench::analysis
