#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/axes.hpp"
#include "core/names.hpp"
#include "probes/vp9/verdicts.hpp"
#include "vp9/recorder.hpp"
#include "vp9/sampling.hpp"

namespace vkbench::vp9 {
namespace {

TEST(Vp9Sampling, TakesOneFrameFromEachStretchThatTheBudgetAllows) {
  const std::vector<std::uint64_t> bytes(1600, 10);
  const std::vector<std::size_t> chosen = choose_frames(bytes, 105, std::nullopt);
  ASSERT_EQ(chosen.size(), 10);
  std::set<std::size_t> places_in_a_pattern;
  for (std::size_t stretch = 0; stretch < 10; ++stretch) {
    EXPECT_EQ(chosen[stretch] / 160, stretch);
    places_in_a_pattern.insert(chosen[stretch] % 16);
  }
  EXPECT_GT(places_in_a_pattern.size(), 5);
}

TEST(Vp9Sampling, PassesOverIdleFramesAndAlwaysTakesOne) {
  using Frames = std::vector<std::size_t>;
  const std::vector<std::uint64_t> bytes{0, 50, 0, 0, 50, 50};
  EXPECT_EQ(choose_frames(bytes, 1000, std::nullopt), (Frames{1, 4, 5}));
  EXPECT_EQ(choose_frames(bytes, 1, std::nullopt), Frames{4});
  EXPECT_EQ(choose_frames(bytes, 1, 9), (Frames{1, 4, 5}));
  EXPECT_EQ(choose_frames(std::vector<std::uint64_t>{0, 0}, 1000, std::nullopt), Frames{});
}

/// What is kept of one grey 4x4 block, if the decoder makes every pixel `decoded`.
StageSample<Transform> recorded(std::array<std::int16_t, 16> coefficients, std::uint8_t decoded) {
  std::array<std::uint8_t, 16> pixels{};
  pixels.fill(100);
  StageSample<Transform> sample;
  sample.frames.emplace_back();
  const Input input{reinterpret_cast<const std::uint8_t*>(coefficients.data()), 8};
  record(sample, std::array{Call<Transform>{{}, input, {pixels.data(), 4}}},
         [&] { pixels.fill(decoded); });
  return sample;
}

TEST(Vp9Recorder, KeepsOnlyWhatBothWitnessesAgreeOn) {
  const StageSample<Transform> agreed = recorded({64}, 102);
  EXPECT_EQ(agreed.disputed, 0);
  EXPECT_EQ(agreed.frames.front().entries.size(), 1);
  EXPECT_EQ(agreed.frames.front().bytes.back(), 100);

  const StageSample<Transform> disputed = recorded({64}, 103);
  EXPECT_EQ(disputed.disputed, 1);
  EXPECT_TRUE(disputed.frames.front().entries.empty() && disputed.frames.front().bytes.empty());
}

TEST(Vp9Recorder, LeavesOutABlockThatOverflowsEvenIfThePixelsAgree) {
  EXPECT_EQ(recorded({30000, 5000, 5000}, 255).disputed, 0);
  EXPECT_EQ(recorded({32000, 8000, 8000}, 255).disputed, 1);
}

/// For a decoder of 100 frames a second, which spends 10%, 40% and 20% of its time on the stages.
/// A stage with an R of 0 was not timed.
std::map<std::string, Verdict> offload_answer(std::array<double, 3> rs) {
  Study study;
  study.frames_with_work.fill(1);
  study.time = {100, {0.3, 0, 0.1, 0, 0.2, 0, 0.4}};
  std::vector<Result> results;
  for (const Stage stage : stages)
    for (const Processor on : {Processor::gpu, Processor::cpu}) {
      const double r = rs.at(static_cast<std::size_t>(stage));
      Result& row = results.emplace_back();
      row.on = on;
      row.axes = {stage_axis(name_of(stage))};
      if (r > 0) row.time.emplace().summary.median_ns = on == Processor::gpu ? 1000 : 1000 * r;
    }
  std::map<std::string, Verdict> by_name;
  for (const Verdict& verdict : probes::stage_verdicts(study, results))
    by_name[verdict.name] = verdict;
  return by_name;
}

Value value_in(const Verdict& verdict, const std::string& name) {
  return std::map<std::string, Value>(verdict.values.begin(), verdict.values.end()).at(name);
}

TEST(Vp9Answer, OnlyTheStagesThatBeatTheCoreAddAnything) {
  const auto verdicts = offload_answer({10, 2, 0.5});
  const auto gain = [&](const char* name) {
    return std::get<double>(value_in(verdicts.at(name), "gain"));
  };
  EXPECT_DOUBLE_EQ(gain("vp9/transforms"), 1 / 0.91 - 1);
  EXPECT_DOUBLE_EQ(gain("vp9/loop-filter"), 0.25);
  EXPECT_EQ(gain("vp9/inter-prediction"), 0);
  EXPECT_EQ(value_in(verdicts.at("vp9/inter-prediction"), "band"), Value("YELLOW"));
  EXPECT_TRUE(verdicts.at("vp9/offload")
                  .text.starts_with("Offloading the transforms and the loop filter together could "
                                    "add at most 41%, from 100 to 141 frames a second"));
  EXPECT_NEAR(std::get<double>(value_in(verdicts.at("vp9/offload"), "gain_if_free")), 7. / 3, 1e-9);
}

TEST(Vp9Answer, SaysWhenNothingPaysAndWhenAStageIsMissing) {
  EXPECT_TRUE(
      offload_answer({0.9, 0.4, 0.07}).at("vp9/offload").text.starts_with("Nothing is worth"));
  const auto partial = offload_answer({0, 2, 2});
  EXPECT_FALSE(partial.contains("vp9/transforms"));
  EXPECT_TRUE(partial.at("vp9/offload").text.starts_with("This covers only the stages above"));
  EXPECT_TRUE(offload_answer({0, 0, 0}).empty());
}

}  // namespace
}  // namespace vkbench::vp9
