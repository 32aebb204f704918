#include <gtest/gtest.h>

#include <map>
#include <set>

#include "base/names.hpp"
#include "probes/vp9/decoder/recorder.hpp"
#include "probes/vp9/decoder/sampling.hpp"
#include "probes/vp9/probe.hpp"
#include "report/verdicts/verdicts.hpp"
#include "results/axes.hpp"

namespace vkbench::vp9 {
namespace {

using Frames = std::vector<std::uint64_t>;

/// The numbers of those that are kept, from a clip whose packets each have one frame of `bytes`.
Frames sampled(const std::vector<std::uint64_t>& bytes, SampleLimit limit) {
  FrameChoice choice(bytes.size(), limit);
  Frames kept;
  for (std::uint64_t packet = 0; packet < bytes.size(); ++packet) {
    if (!choice.wants(packet) || bytes[packet] == 0) continue;
    kept.push_back(packet);
    choice.add(bytes[packet]);
    while (const std::optional<std::size_t> surplus = choice.take_surplus())
      kept.erase(kept.begin() + static_cast<std::ptrdiff_t>(*surplus));
  }
  return kept;
}

TEST(Vp9Sampling, SpreadsAsManyFramesAsFitOverTheWholeClip) {
  const Frames kept = sampled(std::vector<std::uint64_t>(6400, 10), {.bytes = 155});
  ASSERT_EQ(kept.size(), 15);
  std::set<std::uint64_t> places_in_a_pattern;
  for (std::size_t index = 0; index < kept.size(); ++index) {
    EXPECT_EQ(kept[index] / 100, 4 * (index + 1));
    places_in_a_pattern.insert(kept[index] % 16);
  }
  EXPECT_GT(places_in_a_pattern.size(), 7);
}

TEST(Vp9Sampling, TakesAllOfAShortClipAndAlwaysOneFrame) {
  for (std::size_t length = 1; length <= 64; ++length)
    EXPECT_EQ(sampled(std::vector<std::uint64_t>(length, 1), {}).size(), length);
  EXPECT_EQ(sampled({50, 50, 50, 50, 50}, {.bytes = 1}), Frames{2});
  EXPECT_EQ(sampled({50, 50, 50, 50, 50}, {.frames = 3}), (Frames{1, 2, 3}));
}

TEST(Vp9Sampling, FindsTheFewFramesThatHaveWork) {
  std::vector<std::uint64_t> bytes(10'000);
  bytes[0] = bytes[777] = 9;
  EXPECT_EQ(sampled(bytes, {}), (Frames{0, 777}));
}

/// What is kept of one grey 4x4 block, if the decoder makes every pixel `decoded`.
FrameWork<Transform> recorded(std::array<std::int16_t, 16> coefficients, std::uint8_t decoded) {
  std::array<std::uint8_t, 16> pixels{};
  pixels.fill(100);
  FrameWork<Transform> frame;
  const Input input{reinterpret_cast<const std::uint8_t*>(coefficients.data()), 8};
  record(frame, std::array{Call<Transform>{{}, input, {pixels.data(), 4}}},
         [&] { pixels.fill(decoded); });
  return frame;
}

TEST(Vp9Recorder, KeepsOnlyWhatBothWitnessesAgreeOn) {
  const FrameWork<Transform> agreed = recorded({64}, 102);
  EXPECT_EQ(agreed.disputed, 0);
  EXPECT_EQ(agreed.entries.size(), 1);
  EXPECT_EQ(agreed.bytes.back(), 100);

  const FrameWork<Transform> disputed = recorded({64}, 103);
  EXPECT_EQ(disputed.disputed, 1);
  EXPECT_TRUE(disputed.entries.empty() && disputed.bytes.empty());
}

TEST(Vp9Recorder, LeavesOutABlockThatOverflowsEvenIfThePixelsAgree) {
  EXPECT_EQ(recorded({30000, 5000, 5000}, 255).disputed, 0);
  EXPECT_EQ(recorded({32000, 8000, 8000}, 255).disputed, 1);
}

/// For a decoder of 100 frames a second, which spends 10%, 40% and 20% of its time on the stages.
/// A stage with an R of 0 was not timed.
std::map<std::string, Verdict> offload_answer(std::array<double, 3> rs) {
  Study study;
  study.counts.frames_with_work.fill(1);
  study.time = {100, {0.3, 0, 0.1, 0, 0.2, 0, 0.4}};
  std::vector<Result> results;
  for (const Stage stage : stages)
    for (const Processor on : {Processor::gpu, Processor::cpu}) {
      const double r = rs.at(static_cast<std::size_t>(stage));
      Result& row = results.emplace_back();
      row.on = on;
      row.axes = {job_axis(CaseAxis::Job::stage, name_of(stage))};
      if (r > 0) row.time.emplace().summary.median_ns = on == Processor::gpu ? 1000 : 1000 * r;
    }
  std::map<std::string, Verdict> by_name;
  for (const Verdict& verdict : report::worded(probes::stage_verdicts(study, results), {}))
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
      offload_answer({1.05, 0.4, 0.07}).at("vp9/offload").text.starts_with("Nothing is worth"));
  const auto partial = offload_answer({0, 2, 2});
  EXPECT_FALSE(partial.contains("vp9/transforms"));
  EXPECT_TRUE(partial.at("vp9/offload").text.starts_with("This covers only the stages above"));
  EXPECT_TRUE(offload_answer({0, 0, 0}).empty());
}

}  // namespace
}  // namespace vkbench::vp9
