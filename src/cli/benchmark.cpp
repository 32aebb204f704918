#include "cli/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/roofline.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "core/files.hpp"
#include "harness/system/host.hpp"
#include "harness/verify/dump.hpp"
#include "probes/probes.hpp"
#include "report/file/writer.hpp"
#include "report/formats.hpp"
#include "report/terminal/result_table.hpp"

namespace vkbench::cli {
namespace {

using std::chrono::milliseconds;

bool any_with(const Run& run, Status status) {
  return std::ranges::find(run.results, status, &Result::status) != run.results.end();
}

bool nothing_ran(const Run& run) {
  return std::ranges::count(run.results, Status::skipped, &Result::status) ==
         std::ssize(run.results);
}

Exit exit_code(const Run& run, bool file_error) {
  if (any_with(run, Status::mismatch)) return Exit::mismatch;
  if (run.interrupted) return Exit::interrupted;
  if (file_error) return Exit::usage;
  if (any_with(run, Status::error) || run.validation_errors > 0 || nothing_ran(run))
    return Exit::device;
  return Exit::ok;
}

/// For a log, where standard output may have gone to a file.
void print_failures(const Run& run) {
  const auto first = std::ranges::find_if(run.results, &Result::failed);
  if (first != run.results.end()) {
    const auto others = std::count_if(first + 1, run.results.end(), std::mem_fn(&Result::failed));
    print_error(fmt::format("{}: {}{}", first->name, first->reason,
                            others > 0 ? fmt::format(" ({} more failed)", others) : ""));
  } else if (nothing_ran(run) && !run.interrupted && !run.results.empty()) {
    print_error("no case could run: " + run.results.front().reason);
  }
}

/// False if it could not be written. One output's failure must not cost the other.
bool deliver(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const UsageError& error) {
    print_error(error.what());
    return false;
  }
}

harness::RunReport run_with_progress(std::span<const harness::Request> requests,
                                     const harness::Settings& settings) {
  if (settings.dump) harness::prepare_dump_folder(*settings.dump);
  const std::atomic<bool>& interrupted = catch_interrupts();
  const std::shared_ptr<gpu::Instance> vulkan = gpu::load_vulkan(settings.validate);
  harness::SteadyStopwatch stopwatch;
  ProgressLine line;
  return harness::run(
      {vulkan.get(), &stopwatch, harness::available_host_bytes}, requests, settings,
      {.interrupted = &interrupted, .progress = std::bind_front(&ProgressLine::show, &line)});
}

std::vector<harness::Request> with_ceilings(std::span<const harness::Request> asked,
                                            std::span<const Probe> sources, std::uint64_t seed) {
  std::vector<harness::Request> requests(asked.begin(), asked.end());
  const std::vector<CaseRole> roles(analysis::roofline_roles.begin(),
                                    analysis::roofline_roles.end());
  for (const Probe& source : sources) {
    const auto same = std::ranges::find(requests, source.name,
                                        [](const auto& request) { return request.probe->name; });
    if (same != requests.end())
      same->needed = roles;
    else
      requests.push_back({&source, {source.options, {}, seed}, roles, true});
  }
  return requests;
}

Command benchmark_command(Command command, std::vector<Probe> probes, Nanoseconds budget) {
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  command.run = [probes = std::move(probes), budget](const Invocation& invocation) {
    const harness::Settings settings = read_settings(invocation, budget);
    std::vector<harness::Request> requests;
    requests.reserve(probes.size());
    for (const Probe& probe : probes)
      requests.push_back({&probe, read_arguments(invocation, probe, settings.seed)});
    return run_benchmarks(requests, settings, invocation);
  };
  return command;
}

}  // namespace

Exit run_benchmarks(std::span<const harness::Request> requests, const harness::Settings& settings,
                    const Invocation& invocation) {
  const std::optional<std::string> json_path = invocation.value("json");
  if (json_path) require_writable(*json_path);
  std::vector<Probe> ceilings;
  if (invocation.has("roofline") && !settings.verify_only) ceilings = probes::ceilings();
  harness::RunReport measured =
      run_with_progress(with_ceilings(requests, ceilings, settings.seed), settings);
  Run& run = measured.run;
  analysis::place_on_roofline(run.results);
  run.version = VKBENCH_VERSION;
  run.command = invocation.command_line;

  const bool saved =
      !json_path || deliver([&] { save_file(*json_path, report::result_json(run)); });
  const bool printed = deliver([&] {
    print(report::render(run, invocation.value("format").value_or("table"), palette_for(stdout)));
  });
  print_aside(report::warning_lines(run, palette_for(stderr)));
  print_failures(run);

  const Exit code = exit_code(run, measured.file_error || !saved || !printed);
  if (measured.device_hung) std::_Exit(static_cast<int>(code));
  return code;
}

std::vector<Command> probe_commands(const std::vector<Probe>& probes) {
  std::vector<Command> commands;
  for (const Probe& probe : probes) {
    Command command{probe.name, probe.summary, "Benchmarks", probe.examples, {}, {}};
    std::ranges::transform(probe.options, std::back_inserter(command.parameters), probe_parameter);
    commands.push_back(benchmark_command(std::move(command), {probe}, milliseconds(500)));
  }
  commands.push_back(benchmark_command({"all",
                                        "Every probe, at its defaults",
                                        "Benchmarks",
                                        {"vkbench all --json results.json", "vkbench all -V"},
                                        {},
                                        {}},
                                       probes, milliseconds(200)));
  return commands;
}

}  // namespace vkbench::cli
