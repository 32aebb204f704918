#include "cli/benchmark.hpp"

#include <algorithm>
#include <ranges>

#include "analysis/roofline/roofline.hpp"
#include "cli/delivery.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "os/signals.hpp"
#include "probes/probes.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::cli {
namespace {

using std::chrono::milliseconds;

std::vector<harness::Request> with_ceilings(std::vector<harness::Request> requests,
                                            std::uint64_t seed) {
  const std::vector<CaseRole> roles(analysis::roofline_roles.begin(),
                                    analysis::roofline_roles.end());
  for (const Probe& source : probes::ceilings()) {
    const auto same = std::ranges::find(requests, source.name,
                                        [](const auto& request) { return request.probe.name; });
    if (same != requests.end())
      same->needed = roles;
    else
      requests.push_back({source, {source.options, {}, seed}, roles, true});
  }
  return requests;
}

/// Adds only the cases that the limit of a stream from cold caches is drawn from.
void add_memory_limit(std::vector<harness::Request>& requests, std::uint64_t seed) {
  const auto asked_for = static_cast<std::ptrdiff_t>(requests.size());
  requests = with_ceilings(std::move(requests), seed);
  for (harness::Request& request : requests | std::views::drop(asked_for))
    request.probe.cases = [all = request.probe.cases](auto&... given) {
      return analysis::ceilings_for({.working_sets = {0}, .cache = Cache::cold}, all(given...));
    };
}

Command benchmark_command(Command command, const MakeProbes& make_probes,
                          const harness::Settings& defaults = {}) {
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  const auto read_requests = [=](const Invocation& invocation, const harness::Settings& settings) {
    std::vector<harness::Request> requests;
    for (const Probe& probe : make_probes(invocation, settings))
      requests.push_back({probe, read_arguments(invocation, probe, settings.seed)});
    return requests;
  };
  command.run = [=](const Invocation& invocation) {
    const harness::Settings settings = read_settings(invocation, defaults);
    read_requests(invocation, settings);  // So that bad input is refused before anything is written
    return run_benchmarks(settings, invocation);
  };
  command.work = [=](const Invocation& invocation, const worker::Worker& worker) {
    const harness::Settings settings = read_settings(invocation, defaults);
    work_on_benchmarks(read_requests(invocation, settings), settings, invocation, worker);
  };
  return command;
}

}  // namespace

void work_on_benchmarks(std::vector<harness::Request> requests, const harness::Settings& settings,
                        const Invocation& invocation, const worker::Worker& worker) {
  if (invocation.has("roofline") && !settings.verify_only)
    requests = with_ceilings(std::move(requests), settings.seed);
  else if (requests.size() == 1 && requests.front().probe.shows_memory_limit &&
           !settings.verify_only)
    add_memory_limit(requests, settings.seed);
  ProgressLine line;
  worker.run_cases(requests, settings, std::bind_front(&ProgressLine::show, &line));
}

Exit run_benchmarks(const harness::Settings& settings, const Invocation& invocation,
                    const Conclude& conclude, std::string details) {
  reserve_outputs(invocation, settings);
  os::catch_interrupts();
  std::optional<worker::RunReport> measured = [&] {
    const ProgressLine left_by_a_dead_worker;
    return worker::make_run(settings, std::move(details));
  }();
  if (!measured) return Exit::interrupted;

  Run& run = measured->run;
  analysis::place_on_roofline(run.results);
  const Exit concluded = conclude ? conclude(run) : Exit::ok;
  const bool delivered = deliver_run(run, invocation);
  const Exit code = exit_code(run, measured->usage_error || !delivered);
  return code == Exit::ok ? concluded : code;
}

Command probe_command(const Probe& probe, std::vector<Parameter> files,
                      const MakeProbes& make_probes) {
  Command command{probe.name, probe.summary, "Benchmarks", probe.examples, std::move(files), {}};
  std::ranges::transform(probe.options, std::back_inserter(command.parameters), probe_parameter);
  return benchmark_command(std::move(command), make_probes);
}

std::vector<Command> probe_commands(const std::vector<Probe>& probes) {
  std::vector<Command> commands;
  commands.reserve(probes.size() + 1);
  for (const Probe& probe : probes)
    commands.push_back(probe_command(probe, {}, [=](auto&...) { return std::vector{probe}; }));

  harness::Settings brief;
  brief.budget = brief.check_budget = milliseconds(100);
  commands.push_back(benchmark_command(
      {"all",
       "Every probe but vp9, at its defaults",
       "Benchmarks",
       {"vkbench all --json results.json", "vkbench all --details", "vkbench all -V"},
       {},
       {}},
      [=](auto&...) { return probes; }, brief));
  return commands;
}

}  // namespace vkbench::cli
