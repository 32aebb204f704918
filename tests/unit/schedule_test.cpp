#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "fake_device.hpp"
#include "harness/harness.hpp"
#include "shaders.hpp"

namespace vkbench::harness {
namespace {

/// Runs cases on a fake device.
class Scheduling : public testing::Test {
 protected:
  std::vector<Result> run_cases(const std::vector<Case>& cases,
                                const std::vector<FinishedCase>& earlier = {}) {
    const Probe probe{.name = "p",
                      .summary = "",
                      .cases = [&](const Arguments&, const DeviceInfo&) { return cases; }};
    const std::vector<Request> requests{{probe, {probe.options, {}, 1}, {}, false, paired}};
    const Machine machine{&vulkan, &vulkan, [this] { return free_host_bytes; }};
    const auto working = [&](Stage stage, std::size_t index) {
      if (stage == Stage::planning) return;
      // Timing case a is kept as "ta"
      activities += {"pvtc"[static_cast<int>(stage)], cases[index].variant.back(), ' '};
      if (activities.ends_with(interrupt_after)) interrupted = true;
    };
    const Observer observer{&interrupted, [](const vkbench::Run&) {}, working,
                            [this](const FinishedCase& one) {
                              if (finished.empty()) activities_at_first_finish = activities;
                              finished.push_back(one);
                            }};
    return run(machine, requests, settings, observer, {.cases = earlier}).results;
  }

  static Settings two_rounds() {
    Settings chosen;
    chosen.heat = false;
    chosen.iterations = 2;
    return chosen;
  }

  fake::Vulkan vulkan;
  Settings settings = two_rounds();
  std::optional<PairedSampling> paired;
  std::uint64_t free_host_bytes = 64 * GiB;
  std::atomic<bool> interrupted = false;
  std::string interrupt_after = "never";
  std::string activities;
  std::string activities_at_first_finish;
  std::vector<FinishedCase> finished;
};

/// It takes twice `size` of memory, and a little more. Checks on the device take `size` again.
Case copy_on_device(std::string variant, std::uint64_t size = 64) {
  return {.variant = std::move(variant), .prepare = [data = Data::random(size, 1)](Bench& bench) {
            const Buffer from = bench.input(data);
            bench.commands().copy(from, bench.output({.expected = data}));
          }};
}

/// It leaves Case::on at its default, which is the GPU.
Case answer_on_cpu(std::string variant) {
  return {
      .variant = std::move(variant), .prepare = [](Bench& bench) {
        const Buffer answer = bench.output({.expected = Data::value(42)});
        bench.on_cpu([answer](const HostBuffers& buffers) { buffers.write<int>(answer)[0] = 42; });
      }};
}

TEST_F(Scheduling, CasesThatFitTogetherTakeTheirRoundsInTurn) {
  const std::vector<Result> results = run_cases({copy_on_device("a"), copy_on_device("b")});
  EXPECT_EQ(activities, "va vb ta tb ta tb ca cb ");
  for (const Result& result : results) EXPECT_EQ(result.time.value().summary.median_ns, 10e6);
  EXPECT_EQ(vulkan.allocated_bytes(), 0U);
}

TEST_F(Scheduling, RivalsTakeTurnsInNoFixedOrderUntilTheyAreDecided) {
  constexpr std::size_t laps = 40;
  settings.iterations.reset();
  paired = {[](std::span<const std::vector<double>> medians_ns, const DeviceInfo& /*device*/) {
              return std::vector(2, medians_ns.front().size() < laps);
            },
            std::chrono::hours(1)};
  for (const Result& result : run_cases({copy_on_device("a"), copy_on_device("b")}))
    EXPECT_EQ(result.time.value().rounds.size(), laps);
  std::map<std::string, std::size_t> orders;
  for (std::size_t lap = 0; lap < laps; ++lap) ++orders[activities.substr(6 + 6 * lap, 5)];
  EXPECT_EQ(orders["ta tb"] + orders["tb ta"], laps);
  EXPECT_GE(std::min(orders["ta tb"], orders["tb ta"]), laps / 4);
}

TEST_F(Scheduling, RivalsUseTheSameMemory) {
  paired = {[](auto&&...) { return std::vector(2, false); }};
  const auto rival = [](std::string variant) {
    return Case{
        .variant = std::move(variant), .prepare = [](Bench& bench) {
          const Buffer scratch = bench.scratch(64);
          const Data data = Data::random(64, 1);
          bench.commands().dispatch({.shader = shaders::launch_count, .buffers = {scratch}});
          bench.commands().copy(bench.input(data), bench.output({.expected = data}));
        }};
  };
  std::set<std::vector<std::shared_ptr<Storage>>> places;
  vulkan.on_dispatch([&](const program::Dispatch& dispatch, vulkan::Resources resources) {
    if (dispatch.pipeline->name == shaders::launch_count.name)
      places.emplace(resources.begin(), resources.end());
  });
  for (const Result& result : run_cases({rival("a"), rival("b")})) EXPECT_TRUE(result.time);
  EXPECT_EQ(places.size(), 1U);
}

TEST_F(Scheduling, CpuCasesStayApartFromGpuOnes) {
  run_cases({copy_on_device("a"), answer_on_cpu("b"), answer_on_cpu("c")});
  EXPECT_EQ(activities, "va ta ta ca vb vc tb tc tb tc cb cc ");
}

TEST_F(Scheduling, ABatchTakesAtMostAQuarterOfTheDevicesMemory) {
  vulkan.info().memory_bytes = 4 * MiB;
  run_cases({copy_on_device("a", 100 * KiB), copy_on_device("b", 100 * KiB),
             copy_on_device("c", 100 * KiB)});
  EXPECT_EQ(activities, "va vb ta tb ta tb ca cb vc tc tc cc ");
}

TEST_F(Scheduling, ABatchTakesAtMostAQuarterOfTheHostsMemory) {
  free_host_bytes = 2 * MiB;
  run_cases({copy_on_device("a", 100 * KiB), copy_on_device("b", 100 * KiB)});
  EXPECT_EQ(activities, "va ta ta ca vb tb tb cb ");
  EXPECT_GT(vulkan.most_allocated_bytes(), 300 * KiB);
  EXPECT_LT(vulkan.most_allocated_bytes(), free_host_bytes / 4);
}

TEST_F(Scheduling, VariantsShareTheirInputsAndExpectedBytes) {
  Case first = copy_on_device("a", 4 * MiB);
  Case second = first;
  second.variant = "b";
  settings.check_budget = std::chrono::milliseconds(1);
  run_cases({first, second});
  // One input, one copy to compare with, and two outputs.
  EXPECT_EQ(vulkan.most_allocated_bytes() / (4 * MiB), 4U);
}

TEST_F(Scheduling, ACaseWithNoRoomForCopiesIsCheckedOnTheHost) {
  vulkan.info().memory_bytes = 3 * MiB;
  EXPECT_TRUE(run_cases({copy_on_device("a", MiB)}).front().time);
  EXPECT_EQ(vulkan.most_allocated_bytes() / MiB, 2U);
}

TEST_F(Scheduling, UntimedVariantsMakeTheirDataOnce) {
  int made = 0;
  const Data data(64, [&](std::span<std::byte> /*bytes*/) { ++made; });
  const Prepare copy = [&](Bench& bench) {
    const Buffer from = bench.input(data);
    bench.commands().copy(from, bench.output({.expected = data}));
  };
  settings.verify_only = true;
  run_cases({{.variant = "a", .prepare = copy}, {.variant = "b", .prepare = copy}});
  EXPECT_EQ(activities, "va ca vb cb ");
  EXPECT_EQ(made, 1);
}

TEST_F(Scheduling, ACaseThatCannotFitIsSkippedWithNothingAllocated) {
  vulkan.info().memory_bytes = MiB;
  const Result result = run_cases({copy_on_device("a", MiB)}).front();
  EXPECT_EQ(result.status, Status::skipped);
  EXPECT_NE(result.reason.find("of device memory"), std::string::npos);
  EXPECT_EQ(vulkan.most_allocated_bytes(), 0U);
}

TEST_F(Scheduling, AWrongCaseTakesNoRoundAndHoldsUpNoOther) {
  const Case wrong{.variant = "a", .prepare = [](Bench& bench) {
                     const Buffer from = bench.input(Data::value(1));
                     bench.commands().copy(from, bench.output({.expected = Data::value(2)}));
                   }};
  const std::vector<Result> results = run_cases({wrong, copy_on_device("b")});
  EXPECT_EQ(activities, "va vb tb tb ca cb ");
  EXPECT_EQ(results[0].status, Status::mismatch);
  EXPECT_EQ(activities_at_first_finish, "va ");
  EXPECT_FALSE(results[0].time);
  EXPECT_TRUE(results[1].time);
}

TEST_F(Scheduling, AnInterruptKeepsTheRoundsTakenAndStartsNoOtherBatch) {
  interrupt_after = "ta ta ";
  const std::vector<Result> results = run_cases({copy_on_device("a"), answer_on_cpu("b")});
  EXPECT_TRUE(results[0].time);
  EXPECT_EQ(results[1].reason, "interrupted");
}

TEST_F(Scheduling, ALostDeviceEndsTheRunOnceItsCaseIsReported) {
  const Case fatal{
      .variant = "b", .prepare = [](Bench& bench) {
        bench.commands().dispatch({.shader = shaders::launch_count,
                                   .buffers = {bench.output({.expected = Data::value(1)})}});
      }};
  vulkan.on_dispatch([](const program::Dispatch& dispatch, vulkan::Resources) {
    if (dispatch.pipeline->name == shaders::launch_count.name) throw vulkan::DeviceLost("lost");
  });
  const std::vector cases{copy_on_device("a"), fatal, copy_on_device("c")};
  EXPECT_THROW(run_cases(cases), vulkan::DeviceLost);
  ASSERT_EQ(finished.size(), 1U);
  EXPECT_EQ(finished[0].index, 1U);

  activities.clear();
  const std::vector<Result> results = run_cases(cases, std::vector(finished));
  EXPECT_EQ(activities, "va ta ta ca vc tc tc cc ");
  EXPECT_EQ(results[1].reason, "lost");
  EXPECT_TRUE(results[0].time && results[2].time);
}

TEST_F(Scheduling, TheWorkDecidesTheProcessorWhateverTheCaseSays) {
  Case said_cpu = copy_on_device("a");
  said_cpu.on = Processor::cpu;
  const std::vector<Result> results = run_cases({said_cpu, answer_on_cpu("b")});
  EXPECT_EQ(results[0].on, Processor::gpu);
  EXPECT_EQ(results[0].role, CaseRole::kernel);
  EXPECT_EQ(results[1].on, Processor::cpu);
  EXPECT_EQ(results[1].role, CaseRole::baseline);
  for (const Result& result : results) EXPECT_EQ(result.status, Status::ok) << result.reason;
}

TEST_F(Scheduling, ACaseWithNoWorkIsAnErrorThatSaysSo) {
  const auto output_only = [](Bench& bench) { bench.output({.expected = Data::value(1)}); };
  const auto no_workgroups = [&](Bench& bench) {
    output_only(bench);
    bench.commands().dispatch({.shader = shaders::launch_empty, .groups = 0});
  };
  const std::vector<Result> results = run_cases({{.variant = "a", .prepare = output_only},
                                                 {.variant = "b", .prepare = no_workgroups},
                                                 {.variant = "c", .prepare = {}}});
  ASSERT_EQ(results.size(), 3U);
  for (const Result& result : results) {
    EXPECT_EQ(result.status, Status::error);
    EXPECT_EQ(result.reason, "the case has no work; give it a command or a CPU kernel");
  }
}

TEST_F(Scheduling, NoDispatchSeesScratchThatAnEarlierStepHasNotFilled) {
  const Data places = Data::random(MiB, 1);
  const Case scatter{.variant = "a", .prepare = [&](Bench& bench) {
                       const Buffer scratch = bench.scratch(MiB);
                       bench.commands().copy(bench.input(places), scratch);
                       bench.commands().dispatch(
                           {.shader = shaders::launch_count, .groups = 5000, .buffers = {scratch}});
                       bench.commands().copy(scratch, bench.output({.expected = places}));
                     }};
  int scatters = 0;
  vulkan.on_dispatch([&](const program::Dispatch& dispatch, vulkan::Resources resources) {
    if (dispatch.pipeline->name != shaders::launch_count.name) return;
    ++scatters;
    Bytes seen(MiB);
    resources[std::get<Buffer>(dispatch.descriptors[0]).index]->read(program::guard_bytes, seen);
    EXPECT_TRUE(seen == *places.load());
  });
  settings.verify_only = true;
  EXPECT_EQ(run_cases({scatter}).front().status, Status::ok);
  EXPECT_GT(scatters, 2);
}

TEST_F(Scheduling, AxesMakeTheLabelAndALabelAloneIsASize) {
  Case with_axes = copy_on_device("a");
  with_axes.axes = {{"size", CaseAxis::Kind::size, std::uint64_t{64}, "64B"},
                    {"unshown", CaseAxis::Kind::setting, true},
                    {"pattern", CaseAxis::Kind::input, std::string("dense"), "dense"}};
  Case with_label = copy_on_device("b");
  with_label.label = "1000";
  const std::vector<Result> results = run_cases({with_axes, with_label});
  EXPECT_EQ(results[0].name, "p/64B/dense/a");
  EXPECT_EQ(results[1].axes.at(0).kind, CaseAxis::Kind::size);
}

}  // namespace
}  // namespace vkbench::harness
