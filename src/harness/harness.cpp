#include "harness/harness.hpp"

#include <fmt/core.h>

#include <ctime>

#include "harness/schedule.hpp"
#include "harness/system/board.hpp"
#include "harness/system/device_choice.hpp"
#include "harness/system/host.hpp"
#include "program/features.hpp"

namespace vkbench::harness {
namespace {

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::string text(32, '\0');
  text.resize(std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts)));
  return text;
}

Params describe_options(const Settings& settings) {
  Params options{{"seed", fmt::format("{:#x}", settings.seed)},
                 {"verify_only", settings.verify_only},
                 {"max_time_s", settings.budget.count() / 1e9},
                 {"cache", std::string(settings.cache == Cache::cold ? "cold" : "warm")},
                 {"heat", settings.heat},
                 {"validate", settings.validate}};
  if (settings.iterations) options.emplace_back("iters", *settings.iterations);
  if (settings.warmups) options.emplace_back("warmup", *settings.warmups);
  return options;
}

std::vector<std::string> opening_warnings(const Settings& settings, const DeviceInfo& device,
                                          const CounterSet& counters) {
  std::vector<std::string> warnings;
  if (device.is_software())
    warnings.push_back(fmt::format(
        "{} is a software device, not a GPU, so its times say nothing about one; install your "
        "GPU's Vulkan driver, or pass --require-gpu to make this an error",
        device.name));
  if (settings.validate && !settings.verify_only)
    warnings.emplace_back("the validation layer slows every submission; time without --validate");
  if (settings.counters && counters.indices().empty()) warnings.push_back(counters.excuse());
  if (settings.shader_stats && !has(device, program::Feature::pipelineExecutableInfo))
    warnings.emplace_back(
        "no shader statistics: this driver lacks VK_KHR_pipeline_executable_properties; try "
        "another device");
  return warnings;
}

void draw_verdicts(std::span<const Request> requests, Run& run) {
  for (const Request& request : requests) {
    if (!request.probe.conclude) continue;
    const auto is_own = [&](const Result& result) { return result.probe == request.probe.name; };
    const auto first = std::ranges::find_if(run.results, is_own);
    const std::span own(first, std::find_if_not(first, run.results.end(), is_own));
    for (Verdict& verdict : request.probe.conclude(own)) {
      if (run.device.is_software()) verdict.text += " (This device is software, not a GPU.)";
      run.verdicts.push_back(std::move(verdict));
    }
  }
}

}  // namespace

Run run(const Machine& machine, std::span<const Request> requests, const Settings& settings,
        const Observer& observer, std::span<const FinishedCase> earlier) {
  gpu::Instance& vulkan = *machine.vulkan;
  const DeviceInfo& device = select_device(vulkan.devices(), settings.device);
  if (settings.require_gpu && device.is_software())
    throw DeviceError(fmt::format(
        "{} is a software device, and --require-gpu was given; install your GPU's Vulkan driver, "
        "or see `vkbench devices`",
        device.name));
  const std::vector<ChosenCase> cases = choose_cases(requests, device, settings.variants);
  CounterSet counters;
  if (settings.counters) counters = {vulkan.counters(device.index), *settings.counters, device};

  Run run;
  run.started = utc_now();
  run.options = describe_options(settings);
  run.device = device;
  run.warnings = opening_warnings(settings, device, counters);
  run.host = describe_host();
  RunContext context{machine, settings, observer, vulkan.open(device.index, settings.timeout),
                     std::move(counters)};
  Schedule schedule(cases, earlier, context);
  run.results = schedule.results();
  observer.planned(run);
  schedule.carry_out();
  run.results = schedule.results();

  const BoardState board = read_board("/sys");
  std::ranges::copy(board.facts, std::back_inserter(run.host));
  if (board.warning) run.warnings.push_back(*board.warning);
  run.interrupted = *observer.interrupted;
  draw_verdicts(requests, run);
  return run;
}

}  // namespace vkbench::harness
