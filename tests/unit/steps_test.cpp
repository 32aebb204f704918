#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/steps.hpp"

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

}  // namespace
}  // namespace vkbench::analysis
