#include "cli/benchmark.hpp"

#include <algorithm>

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

Command benchmark_command(Command command, std::vector<Probe> probes,
                          const harness::Settings& defaults = {}) {
  std::ranges::move(run_parameters(), std::back_inserter(command.parameters));
  command.run = [probes = std::move(probes), defaults](const Invocation& invocation) {
    const harness::Settings settings = read_settings(invocation, defaults);
    std::vector<harness::Request> requests;
    requests.reserve(probes.size());
    for (const Probe& probe : probes)
      requests.push_back({probe, read_arguments(invocation, probe, settings.seed)});
    return run_benchmarks([&] { return requests; }, settings, invocation);
  };
  return command;
}

}  // namespace

Exit run_benchmarks(const worker::MakeRequests& make_requests, const harness::Settings& settings,
                    const Invocation& invocation, const Conclude& conclude) {
  reserve_outputs(invocation, settings);
  const auto all_requests = [&] {
    const bool roofline = invocation.has("roofline") && !settings.verify_only;
    return roofline ? with_ceilings(make_requests(), settings.seed) : make_requests();
  };
  std::optional<worker::RunReport> measured = [&] {
    os::catch_interrupts();
    ProgressLine line;
    return worker::supervise(
        {all_requests, settings, &os::interruption(), std::bind_front(&ProgressLine::show, &line)});
  }();
  if (!measured) return Exit::interrupted;

  Run& run = measured->run;
  analysis::place_on_roofline(run.results);
  const Exit concluded = conclude ? conclude(run) : Exit::ok;
  const bool delivered = deliver_run(run, invocation);
  const Exit code = exit_code(run, measured->usage_error || !delivered);
  return code == Exit::ok ? concluded : code;
}

std::vector<Command> probe_commands(const std::vector<Probe>& probes) {
  std::vector<Command> commands;
  for (const Probe& probe : probes) {
    Command command{probe.name, probe.summary, "Benchmarks", probe.examples, {}, {}};
    std::ranges::transform(probe.options, std::back_inserter(command.parameters), probe_parameter);
    commands.push_back(benchmark_command(std::move(command), {probe}));
  }
  harness::Settings brief;
  brief.budget = milliseconds(150);
  brief.check_budget = milliseconds(100);
  commands.push_back(benchmark_command({"all",
                                        "Every probe but vp9, at its defaults",
                                        "Benchmarks",
                                        {"vkbench all --json results.json", "vkbench all -V"},
                                        {},
                                        {}},
                                       probes, brief));
  return commands;
}

}  // namespace vkbench::cli
