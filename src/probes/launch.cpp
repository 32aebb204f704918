#include "probes/probes.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

Case launch_case(std::string variant, Wait wait, std::uint32_t dispatches = 1,
                 Order order = Order::after_barrier) {
  return {
      .variant = std::move(variant),
      .params = {{"dispatches", std::uint64_t{dispatches}}},
      .timing = {.clock = Clock::host,
                 .wait = wait,
                 .operations = dispatches,
                 .min_warmups = 8,
                 .min_samples = 100},
      .prepare =
          [=](Bench& bench) {
            const Buffer count = bench.output(
                {.expected = Data::value(dispatches), .in_place = Data::value<std::uint32_t>(0)});
            for (std::uint32_t index = 0; index < dispatches; ++index) {
              bench.commands().dispatch({.shader = shaders::launch_empty}, order);
              bench.twin().dispatch({.shader = shaders::launch_count, .buffers = {count}}, order);
            }
            if (dispatches > 1) bench.note("each of " + std::to_string(dispatches) + " in a row");
          },
      .role = CaseRole::launch_cost};
}

std::vector<Case> launch_cases(const Arguments& /*arguments*/, const DeviceInfo& device) {
  constexpr std::uint32_t in_a_row = 1000;
  const Wait usual = device.is_software() ? Wait::fence : Wait::poll;
  Case on_device = launch_case("device-time", usual);
  on_device.timing.clock = Clock::device;
  return {launch_case("wait-idle", Wait::queue_idle),
          launch_case("fence", Wait::fence),
          launch_case("poll", Wait::poll),
          launch_case("batched", usual, in_a_row, Order::overlapping),
          launch_case("batched-barrier", usual, in_a_row),
          on_device};
}

}  // namespace

Probe launch() {
  return {.name = "launch",
          .summary = "What it costs to launch an empty shader",
          .examples = {"vkbench launch", "vkbench launch --variant poll --iters 1000"},
          .cases = launch_cases};
}

}  // namespace vkbench::probes
