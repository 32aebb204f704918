#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/compare/ab.hpp"
#include "analysis/ranking/shortlist.hpp"
#include "report/verdicts/verdicts.hpp"

namespace vkbench::analysis {
namespace {

/// As `ab` does, it looks after every pair and stops when it can. The machine drifts by far more
/// than the sides differ, and now and then holds one side up.
Ratio ratio_when_stopped(double truth, double noise, std::mt19937& dice) {
  DeviceInfo gpu;
  gpu.type = DeviceType::discrete;
  std::normal_distribution<double> normal;
  std::vector<std::vector<double>> turns(2);
  double level_ns = 1e5;
  for (int pair = 0; pair < 150 && (pair < 12 || needs_more_turns(turns, {}, 1, gpu)); ++pair) {
    level_ns *= std::exp(0.05 * normal(dice));
    for (const std::size_t side : {0, 1})
      turns[side].push_back(level_ns * (side == 0 ? 1 : truth) * std::exp(noise * normal(dice)) *
                            (dice() % 20 == 0 ? 3 : 1));
  }
  return estimate_paired_ratio(turns[0], turns[1], risk_in_all);
}

TEST(Pairs, LookingAfterEachDoesNotRaiseTheRiskOfAFalseDifference) {
  std::mt19937 dice(1);
  int wrong = 0;
  for (int run = 0; run < 200; ++run) {
    const Ratio ratio = ratio_when_stopped(1, 0.2, dice);
    wrong += ratio.low > 1 || ratio.high < 1 ? 1 : 0;
  }
  EXPECT_LE(wrong, 10);
}

TEST(Pairs, OnePercentIsFoundThroughDrift) {
  std::mt19937 dice(2);
  int found = 0;
  for (int run = 0; run < 20; ++run) {
    const Ratio ratio = ratio_when_stopped(1.01, 0.003, dice);
    found += ratio.low > 1 && ratio.low < 1.01 && ratio.high > 1.01 ? 1 : 0;
  }
  EXPECT_GE(found, 19);
}

/// Its rounds wobble by 1%, out of step with those of another `phase`.
Result candidate(std::string variant, double ns, int phase) {
  Result result;
  result.label = "k";
  result.variant = std::move(variant);
  Time& time = result.time.emplace();
  time.paired = true;
  time.summary.median_ns = ns;
  for (int round = 0; round < 30; ++round)
    time.rounds.push_back({.median_ns = ns * (1 + 0.01 * ((round + phase) % 3 - 1)), .count = 1});
  return result;
}

TEST(Confirmation, OnlyThoseThatAreClearlySlowerDoNotTie) {
  vkbench::Run run;
  run.results = {candidate("slow", 1100, 0), candidate("near", 1002, 1), candidate("wrong", 1, 0),
                 candidate("fast", 1000, 1)};
  run.results[1].time->rounds.resize(5);  // Too few to show so small a difference
  run.results[2].time.reset();
  Search search{.label = "k"};
  name_the_winner(search, run);
  EXPECT_EQ(search.winner, "fast");
  EXPECT_EQ(search.ties, std::vector<std::string>{"near"});
}

TEST(AbOutcome, ADifferenceWithinOneJumpOfAGpusClockIsNotCalled) {
  const auto judged = [](double old_ns, double new_ns) {
    vkbench::Run run;
    run.device.type = DeviceType::discrete;
    run.results = {candidate("old", old_ns, 0), candidate("new", new_ns, 0)};
    for (Result& side : run.results) {
      side.status = Status::ok;
      side.time->clock = Clock::device;
      side.time->summary.median_ns = side.time->rounds[1].median_ns;
    }
    AbOutcome outcome = compare_pairs(run, "", {});
    outcome.verdicts = report::worded(outcome.verdicts, run.device);
    return outcome;
  };
  const AbOutcome jumped = judged(3000, 3224);
  EXPECT_TRUE(jumped.verdicts.front().text.starts_with("k: too short to tell: new seems 7.5%"));
  EXPECT_FALSE(jumped.any_fails);
  EXPECT_TRUE(judged(3000, 3300).any_fails);
  EXPECT_TRUE(judged(56000, 56448).verdicts.front().text.starts_with("k: new is 0.8% slower"));
}

TEST(StatChanges, OnlyWhatChangedIsTold) {
  Result before;
  Result after;
  before.shader_stats = {{"Registers", 32.0, "old.comp"}, {"Spills", 0.0, "old.comp"}};
  after.shader_stats = {{"Spills", 0.0, "new.comp"}, {"Registers", 24.0, "new.comp"}};
  const auto verdicts = [&] {
    vkbench::Run run;
    before.label = after.label = "k";
    run.results = {before, after};
    return report::worded(compare_pairs(run, "", {}).verdicts, run.device);
  };
  EXPECT_EQ(verdicts().at(1).text, "k: Registers went from 32 to 24.");
  EXPECT_EQ(verdicts().at(1).values, (Params{{"Registers", -8.0}}));
  after.shader_stats.clear();
  EXPECT_EQ(verdicts().size(), 1U);
}

}  // namespace
}  // namespace vkbench::analysis
