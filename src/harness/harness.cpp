#include "harness/harness.hpp"

#include <fmt/core.h>

#include "harness/device_choice.hpp"
#include "harness/schedule/schedule.hpp"
#include "os/board.hpp"
#include "os/date.hpp"
#include "os/host.hpp"
#include "program/abilities.hpp"
#include "program/features.hpp"
#include "stats/pooling.hpp"

namespace vkbench::harness {
namespace {

Params describe_options(const Settings& settings) {
  Params options{{"seed", fmt::format("{:#x}", settings.seed)},
                 {"verify_only", settings.verify_only},
                 {"max_time_s", settings.budget.count() / 1e9},
                 {"cache", std::string(settings.cache == Cache::cold ? "cold" : "warm")},
                 {"heat", settings.heat},
                 {"validate", settings.validate}};
  if (settings.processes > 1) options.emplace_back("processes", settings.processes);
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
  if (const std::string& faults = program::quirks_of(device).known_faults; !faults.empty())
    warnings.push_back(faults);
  if (settings.validate && !settings.verify_only)
    warnings.emplace_back("the validation layer slows every submission; time without --validate");
  if (settings.counters && counters.indices().empty())
    warnings.push_back(counters.why_empty(device));
  if (settings.shader_stats && !has(device, program::Feature::pipelineExecutableInfo))
    warnings.emplace_back(
        "no shader statistics: this driver lacks VK_KHR_pipeline_executable_properties; try "
        "another device");
  return warnings;
}

/// The processes share --iters, though each takes at least one sample.
Settings settings_of_process(Settings settings, std::uint64_t process) {
  if (std::optional<std::uint64_t>& samples = settings.iterations)
    samples = std::max<std::uint64_t>((*samples + process) / settings.processes, 1);
  return settings;
}

std::vector<Verdict> draw_verdicts(std::span<const Request> requests, const Run& run) {
  std::vector<Verdict> verdicts;
  for (const Request& request : requests) {
    if (!request.probe.conclude) continue;
    const auto is_own = [&](const Result& result) { return result.probe == request.probe.name; };
    const auto first = std::ranges::find_if(run.results, is_own);
    const std::span own(first, std::find_if_not(first, run.results.end(), is_own));
    std::ranges::move(request.probe.conclude(own), std::back_inserter(verdicts));
  }
  return verdicts;
}

}  // namespace

Run run(const Machine& machine, std::span<const Request> requests, const Settings& settings,
        const Observer& observer, const Progress& earlier) {
  vulkan::Instance& vulkan = *machine.vulkan;
  const DeviceInfo& device = select_device(vulkan.devices(), settings.device, settings.require_gpu);
  const std::vector<ChosenCase> cases = choose_cases(requests, device, settings.variants);
  CounterSet counters;
  if (settings.counters) counters = {vulkan.counters(device.index), *settings.counters, device};

  Run run;
  run.started = os::utc_now();
  run.options = describe_options(settings);
  run.device = device;
  run.warnings = opening_warnings(settings, device, counters);
  run.host = os::describe_host();
  const Settings own = settings_of_process(settings, earlier.processes.size());
  RunContext context{machine, own, observer, vulkan.open(device.index, settings.timeout),
                     std::move(counters)};
  Schedule schedule(cases, earlier.cases, context);
  run.results = schedule.results();
  observer.planned(run);
  schedule.plan();
  run.results = schedule.results();
  observer.planned(run);
  if (!earlier.after_death) schedule.compile_built_ins();
  schedule.carry_out();
  run.results = schedule.results();

  const os::BoardState board = os::read_board();
  std::ranges::copy(board.facts, std::back_inserter(run.host));
  if (board.warning) run.warnings.push_back(*board.warning);
  run.interrupted = *observer.interrupted;
  std::vector<Run> processes = earlier.processes;
  processes.push_back(run);
  run.verdicts = draw_verdicts(requests, pool_processes(processes));
  return run;
}

}  // namespace vkbench::harness
