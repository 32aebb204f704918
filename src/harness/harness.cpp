#include "harness/harness.hpp"

#include <fmt/format.h>

#include <ctime>
#include <deque>
#include <set>

#include "core/files.hpp"
#include "harness/limits.hpp"
#include "harness/system/board.hpp"
#include "harness/system/device_choice.hpp"
#include "harness/system/host.hpp"
#include "harness/trial.hpp"

namespace vkbench::harness {
namespace {

using Batch = std::vector<Trial*>;

struct Chosen {
  const Probe* probe;
  Case definition;
};

std::vector<Chosen> choose_cases(std::span<const Request> requests, const DeviceInfo& device,
                                 const std::vector<std::string>& variants) {
  const auto holds = [](const std::vector<std::string>& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
  };
  std::vector<Chosen> chosen;
  std::vector<std::string> known;
  std::set<std::string> names;
  for (const Request& request : requests) {
    for (Case& definition : request.probe->cases(request.arguments, device)) {
      const std::string& variant = definition.variant;
      if (!request.only_needed && !holds(known, variant)) known.push_back(variant);
      const bool wanted = holds(request.needed, variant) ||
                          (!request.only_needed && (variants.empty() || holds(variants, variant)));
      // A value given twice in a sweep would give two cases one name.
      if (wanted && names.insert(case_name(*request.probe, definition)).second)
        chosen.push_back({request.probe, std::move(definition)});
    }
  }
  for (const std::string& variant : variants)
    if (!holds(known, variant))
      throw UsageError(
          fmt::format("--variant: '{}' is not one of {}", variant, fmt::join(known, ", ")));
  return chosen;
}

/// Neighbours that can be in memory together. CPU cases stay apart from GPU ones, because their
/// threads go on spinning after a run.
std::vector<Batch> form_batches(std::deque<Trial>& trials, std::uint64_t budget) {
  std::vector<Batch> batches;
  std::uint64_t resident = 0;
  for (Trial& trial : trials) {
    const Result* first = batches.empty() ? nullptr : &batches.back().front()->result();
    if (first == nullptr || first->probe != trial.result().probe ||
        first->on != trial.result().on || resident + trial.footprint() > budget) {
      batches.emplace_back();
      resident = 0;
    }
    batches.back().push_back(&trial);
    resident += trial.footprint();
  }
  return batches;
}

std::vector<Data::Content> loaded_data(const Batch& batch) {
  std::vector<Data::Content> contents;
  for (const Trial* trial : batch)
    std::ranges::move(trial->loaded_data(), std::back_inserter(contents));
  return contents;
}

void run_batches(const std::vector<Batch>& batches, std::size_t total, const Observer& observer) {
  std::size_t done = 0;
  std::vector<Data::Content> carried;  // Inputs and references that the next batch needs too
  const auto announce = [&](std::string_view verb, const Trial* trial) {
    observer.progress(done, total, fmt::format("{} {}", verb, trial->result().name));
  };
  for (std::size_t index = 0; index < batches.size() && !*observer.interrupted; ++index) {
    const Batch& batch = batches[index];
    for (Trial* trial : batch) {
      announce("verifying", trial);
      if (!*observer.interrupted) trial->verify();
    }
    const HostLoad load;
    while (std::ranges::any_of(batch, &Trial::wants_round)) {
      for (Trial* trial : batch) {
        if (!trial->wants_round()) continue;
        announce("timing", trial);
        trial->take_round();
      }
    }
    const double host_load = load.others_share();
    if (index + 1 < batches.size()) carried = loaded_data(batches[index + 1]);
    for (Trial* trial : batch) {
      announce("checking", trial);
      trial->finish(host_load);
      ++done;
    }
  }
}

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
  if (settings.shader_stats && !device.has("pipelineExecutableInfo"))
    warnings.emplace_back(
        "no shader statistics: this driver lacks VK_KHR_pipeline_executable_properties; try "
        "another device");
  return warnings;
}

void prepare_dump_folder(const std::filesystem::path& folder) {
  std::error_code reported_below;
  std::filesystem::create_directories(folder, reported_below);
  require_writable(folder / "output.bin");
}

void draw_verdicts(std::span<const Request> requests, Run& run) {
  for (const Request& request : requests) {
    if (!request.probe->conclude) continue;
    const auto is_own = [&](const Result& result) { return result.probe == request.probe->name; };
    const auto first = std::ranges::find_if(run.results, is_own);
    const std::span own(first, std::find_if_not(first, run.results.end(), is_own));
    for (Verdict& verdict : request.probe->conclude(own)) {
      if (run.device.is_software()) verdict.text += " (This device is software, not a GPU.)";
      run.verdicts.push_back(std::move(verdict));
    }
  }
}

Result with_arithmetic(Result result, const Case& definition) {
  const double median_ns = result.time ? result.time->summary.median_ns : 0;
  if (definition.arithmetic_operations == 0 || median_ns <= 0) return result;
  Throughput& rate = result.throughput ? *result.throughput : result.throughput.emplace();
  rate.operations_per_s = static_cast<double>(definition.arithmetic_operations) * 1e9 / median_ns;
  rate.arithmetic = definition.arithmetic;
  return result;
}

void measure(const std::vector<Chosen>& cases, RunContext& context, RunReport& report) {
  std::deque<Trial> trials;
  for (const Chosen& chosen : cases) trials.emplace_back(context, *chosen.probe, chosen.definition);
  const std::uint64_t budget = residency_budget(context.device->info(), available_host_bytes());
  run_batches(form_batches(trials, budget), trials.size(), context.observer);

  Run& run = report.run;
  for (std::size_t index = 0; index < cases.size(); ++index)
    run.results.push_back(with_arithmetic(trials[index].result(), cases[index].definition));
  report.file_error = context.file_error;
  report.device_hung = context.device->hung();
}

}  // namespace

RunReport run(std::span<const Request> requests, const Settings& settings,
              const Observer& observer) {
  if (settings.dump) prepare_dump_folder(*settings.dump);
  const std::shared_ptr<gpu::Instance> instance = gpu::load_vulkan(settings.validate);
  const DeviceInfo& device = select_device(instance->devices(), settings.device);
  if (settings.require_gpu && device.is_software())
    throw DeviceError(fmt::format(
        "{} is a software device, and --require-gpu was given; install your GPU's Vulkan driver, "
        "or see `vkbench devices`",
        device.name));
  const std::vector<Chosen> cases = choose_cases(requests, device, settings.variants);
  CounterSet counters;
  if (settings.counters) counters = {instance->counters(device.index), *settings.counters, device};

  RunReport report;
  Run& run = report.run;
  run.started = utc_now();
  run.options = describe_options(settings);
  run.device = device;
  run.warnings = opening_warnings(settings, device, counters);
  {
    RunContext context{settings, observer, *instance,
                       instance->open(device.index, settings.timeout), std::move(counters)};
    measure(cases, context, report);
  }
  run.host = describe_host();
  const BoardState board = read_board("/sys");
  std::ranges::copy(board.facts, std::back_inserter(run.host));
  if (board.warning) run.warnings.push_back(*board.warning);
  run.interrupted = *observer.interrupted;
  if (settings.validate) {  // Once the device is closed, so that errors in closing it count
    const gpu::ValidationLog log = instance->validation();
    run.validation_errors = log.errors;
    for (const std::string& message : log.first_messages)
      run.warnings.push_back("validation: " + message);
  }
  draw_verdicts(requests, run);
  return report;
}

}  // namespace vkbench::harness
