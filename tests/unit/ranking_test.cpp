#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/ranking/fastest.hpp"
#include "report/verdicts/verdicts.hpp"
#include "stats/paired.hpp"
#include "stats/statistics.hpp"

namespace vkbench::analysis {
namespace {

/// Ten rounds of 100 samples. Those of a round agree closely, as they do on a busy host, while the
/// rounds differ by `round_spread`.
Result timed_variant(const std::string& variant, double ns, double round_spread,
                     std::mt19937& dice) {
  Result result;
  result.probe = "run";
  result.label = "k";
  result.variant = variant;
  result.status = Status::ok;
  Time& time = result.time.emplace();
  time.clock = Clock::device;
  std::normal_distribution<double> noise;
  for (int round = 0; round < 10; ++round) {
    const double level = ns * std::exp(round_spread * noise(dice));
    time.rounds.push_back({.median_ns = level, .count = 100});
    for (int sample = 0; sample < 100; ++sample)
      time.samples_ns.push_back(level * (1 + 1e-3 * noise(dice)));
  }
  time.summary = summarize(time.samples_ns);
  return result;
}

bool is_clear(const std::vector<Result>& results) {
  const Params values = report::worded(name_the_fastest(results, {}), {}).at(0).values;
  return std::get<bool>(std::ranges::find(values, "clear", &Params::value_type::first)->second);
}

TEST(Ranking, IdenticalKernelsHaveAClearWinnerAtMostOnceInTwenty) {
  std::mt19937 dice(1);
  for (const int variants : {2, 4}) {
    int clear = 0;
    for (int run = 0; run < 100; ++run) {
      std::vector<Result> results(variants);
      for (Result& result : results) result = timed_variant("same", 1e6, 0.1, dice);
      clear += is_clear(results) ? 1 : 0;
    }
    EXPECT_LE(clear, 5) << variants;
  }
}

TEST(PairedRatio, AcrossTwoClocksShowsOnlyAWinForTheSideOnTheHosts) {
  std::mt19937 dice(1);
  Result on_host = timed_variant("host", 1e6, 0.002, dice);
  on_host.time->clock = Clock::host;
  const Result slower = timed_variant("slower", 9e6, 0.002, dice);
  const Result quicker = timed_variant("quicker", 1e5, 0.002, dice);
  EXPECT_NEAR(paired_ratio(on_host, slower, 0.05).value().ratio.value, 9, 0.1);
  EXPECT_NEAR(paired_ratio(slower, on_host, 0.05).value().ratio.value, 1 / 9.0, 0.01);
  EXPECT_FALSE(paired_ratio(on_host, quicker, 0.05));
  EXPECT_FALSE(paired_ratio(quicker, on_host, 0.05));
}

TEST(Ranking, AFewPerCentIsClearOnASteadyGpu) {
  std::mt19937 dice(1);
  EXPECT_TRUE(is_clear(
      {timed_variant("slow", 1.03e6, 0.002, dice), timed_variant("fast", 1e6, 0.002, dice)}));
}

TEST(Ranking, ANoisyRivalDeniesTheWinEvenIfItIsNotSecond) {
  std::mt19937 dice(1);
  std::vector results{timed_variant("fast", 1e6, 0.001, dice),
                      timed_variant("second", 1.05e6, 0.001, dice),
                      timed_variant("noisy", 1e6, 0.5, dice)};
  results[2].time->summary.median_ns = 1.1e6;
  EXPECT_FALSE(is_clear(results));
  EXPECT_TRUE(report::worded(name_the_fastest(results, {}), {})[0].text.ends_with(
      "noisy is within the noise of it."));
}

}  // namespace
}  // namespace vkbench::analysis
