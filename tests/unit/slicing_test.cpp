#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <numeric>

#include "program/calibration.hpp"
#include "shader/module.hpp"

namespace vkbench::program {
namespace {

using namespace std::chrono_literals;

/// Each has a pipeline of its own, and is a pass that is named after its place.
Steps dispatches_of(const std::vector<std::uint64_t>& sizes) {
  Steps steps;
  for (const std::uint64_t groups : sizes)
    steps.push_back({Dispatch{.pipeline = std::make_shared<Pipeline>(), .groups = groups},
                     Order::after_barrier, std::to_string(steps.size())});
  return steps;
}

Nanoseconds predict_duration(Steps steps, std::function<Nanoseconds(std::span<const Step>)> time,
                             Nanoseconds limit = Nanoseconds::max()) {
  return total(calibrate(steps, {std::move(time)}, limit));
}

std::vector<std::uint64_t> any_sizes(std::uint64_t end) {
  return *rc::gen::container<std::vector<std::uint64_t>>(3,
                                                         rc::gen::inRange<std::uint64_t>(1, end));
}

TEST(Calibration, StartsTinyAndIsNotFooledByAnEmptyDevice) {
  std::vector<std::uint64_t> tried;
  // 1024 workgroups run at once, and each takes 30 ms.
  const Nanoseconds predicted =
      predict_duration(dispatches_of({1 << 16}), [&](std::span<const Step> piece) {
        tried.push_back(work_units(piece[0]));
        return 30ms * static_cast<double>(ceil_div(tried.back(), 1024));
      });
  EXPECT_EQ(tried.front(), 1U);
  EXPECT_EQ(tried.back(), 2048U);
  EXPECT_NEAR(predicted / (64 * 30ms), 1.1, 0.1);
}

TEST(Calibration, TinyPiecesThatAreHeldUpPredictNothing) {
  const auto time = [](std::span<const Step> piece) {
    return Nanoseconds(work_units(piece[0]) == 4 ? 40ms : 1ms);
  };
  EXPECT_LE(predict_duration(dispatches_of({1 << 16}), time, 10s), longest_submission);

  int pieces = 0;
  const auto twice_held_up = [&](std::span<const Step> /*piece*/) {
    ++pieces;
    return Nanoseconds(pieces == 3 || pieces == 4 ? 90ms : 1ms);
  };
  EXPECT_LE(predict_duration(dispatches_of({1 << 16}), twice_held_up, 10s), 3 * longest_submission);
}

TEST(Calibration, RunsEachWorkgroupOnceAndOnlyAfterAllOfTheEarlierSteps) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::uint64_t> sizes = any_sizes(9000);
    const Nanoseconds each = std::chrono::microseconds(*rc::gen::inRange(1, 2000));
    std::vector<std::uint64_t> done(sizes.size());
    const Nanoseconds predicted =
        predict_duration(dispatches_of(sizes), [&](std::span<const Step> piece) {
          RC_ASSERT(piece.size() == 1U);
          const auto& dispatch = std::get<Dispatch>(piece[0].command);
          const int index = std::stoi(piece[0].pass);
          RC_ASSERT(std::equal(done.begin(), done.begin() + index, sizes.begin()));
          RC_ASSERT(dispatch.first_group == done[index]);
          done[index] += dispatch.groups;
          const Nanoseconds took = each * static_cast<double>(dispatch.groups);
          RC_ASSERT(took <= longest_submission);
          return took;
        });
    const auto groups = static_cast<double>(sizes[0] + sizes[1] + sizes[2]);
    RC_ASSERT(std::abs(predicted / each - groups) < 3.01);
  }));
}

TEST(Calibration, AThousandLikeStepsTakeAFewSubmissions) {
  int submissions = 0;
  predict_duration(Steps(1000, dispatches_of({1}).front()), [&](std::span<const Step> /*piece*/) {
    ++submissions;
    return 1ms;
  });
  EXPECT_LE(submissions, 8);
}

TEST(Calibration, IsGivenUpOnceItIsSeenToOutlastTheLimit) {
  Nanoseconds spent{};
  const auto time = [&](std::span<const Step> piece) {
    EXPECT_EQ(piece[0].pass, "0");
    const Nanoseconds took = 1ms * static_cast<double>(work_units(piece[0]));
    spent += took;
    return took;
  };
  EXPECT_GT(predict_duration(dispatches_of({1 << 20, 1}), time, 10s), 10s);
  EXPECT_LT(spent, 1s);
}

Steps users_dispatch(std::uint64_t groups) {
  return {{Dispatch{.pipeline = std::make_shared<Pipeline>(
                        Pipeline{.key = {}, .kernel = std::make_shared<shader::Kernel>()}),
                    .groups = groups}}};
}

TEST(Calibration, UnevenWorkIsCutByItsCost) {
  EXPECT_TRUE(rc::check([] {
    // A second of work lies in one band of the workgroups, and the others cost next to nothing.
    constexpr std::uint64_t groups = 8192;
    const auto width = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(groups / 4, groups));
    const auto first = *rc::gen::resize(100, rc::gen::inRange<std::uint64_t>(0, groups - width));
    Nanoseconds longest{};
    const auto time = [&](std::span<const Step> piece) {
      const auto& dispatch = std::get<Dispatch>(piece[0].command);
      const std::uint64_t busy =
          std::clamp(dispatch.first_group + dispatch.groups, first, first + width) -
          std::clamp(dispatch.first_group, first, first + width);
      const Nanoseconds took = 50us + 1s * static_cast<double>(busy) / static_cast<double>(width);
      longest = std::max(longest, took);
      return took;
    };
    Steps steps = users_dispatch(groups);
    const std::vector<Steps> submissions = cut_into_submissions(steps, calibrate(steps, {time}));
    RC_ASSERT(longest <= 3 * longest_submission);
    RC_ASSERT(submissions.size() <= 12U);
    for (const Steps& submission : submissions)
      RC_ASSERT(time(submission) <= 1.5 * longest_submission);
  }));
}

TEST(Calibration, AUsersWorkThatOnlyJustFillsTheDeviceStaysWhole) {
  for (const Nanoseconds latency : {1ms, 20ms, 45ms}) {
    Steps steps = users_dispatch(1000);
    const auto time = [&](std::span<const Step> /*piece*/) { return latency; };
    EXPECT_EQ(cut_into_submissions(steps, calibrate(steps, {time})).size(), 1U) << latency.count();
  }
}

TEST(Slicing, SubmissionsHoldEveryWorkgroupOnceAndInOrder) {
  EXPECT_TRUE(rc::check([] {
    const std::vector<std::uint64_t> sizes = any_sizes(100'000);
    const int pieces = *rc::gen::inRange(1, 40);
    const auto submissions = cut_into_submissions(
        dispatches_of(sizes),
        {{std::reduce(sizes.begin(), sizes.end()), pieces * longest_submission}});
    RC_ASSERT(std::ssize(submissions) <= pieces);
    std::vector<std::uint64_t> done(sizes.size());
    for (const Steps& submission : submissions) {
      std::uint64_t groups = 0;
      for (const Step& step : submission) {
        std::uint64_t& next = done.at(std::stoul(step.pass));
        RC_ASSERT(std::get<Dispatch>(step.command).first_group == next);
        next += work_units(step);
        groups += work_units(step);
      }
      RC_ASSERT(groups <= ceil_div(std::reduce(sizes.begin(), sizes.end()), pieces));
    }
    RC_ASSERT(done == sizes);
  }));
}

TEST(Slicing, ADispatchThatCannotBeDividedStaysWhole) {
  Steps steps = dispatches_of({1000});
  std::get<Dispatch>(steps[0].command).divisible = false;
  EXPECT_EQ(cut_into_submissions(steps, {{1000, 10 * longest_submission}}).size(), 1U);
}

}  // namespace
}  // namespace vkbench::program
