#include "cli/benchmark.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/roofline.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "core/files.hpp"
#include "harness/verify/dump.hpp"
#include "probes/probes.hpp"
#include "report/file/writer.hpp"
#include "report/formats.hpp"
#include "report/terminal/result_table.hpp"
#include "spirv/source/source.hpp"
#include "worker/supervisor.hpp"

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

Exit exit_code(const Run& run, bool usage_error) {
  if (any_with(run, Status::mismatch)) return Exit::mismatch;
  if (run.interrupted) return Exit::interrupted;
  if (usage_error) return Exit::usage;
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

/// Saves and prints the run. False if either failed.
bool deliver_run(const Run& run, const std::optional<std::string>& json_path,
                 const std::string& format) {
  const auto save = [&] { save_file(*json_path, report::result_json(run)); };
  const bool to_stream = json_path && is_stream(*json_path);
  bool delivered = !json_path || to_stream || deliver(save);
  stop_catching_interrupts();  // What is left can block, and must then end on a signal

  if (json_path && is_standard_output(*json_path))
    print_aside(report::render(run, format, palette_for(stderr)));
  else
    delivered &= deliver([&] { print(report::render(run, format, palette_for(stdout))); });
  print_aside(report::warning_lines(run, palette_for(stderr)));
  print_failures(run);
  return (!to_stream || deliver(save)) && delivered;
}

void reserve_result_file(const std::filesystem::path& path) {
  // As when a shell expands `--json *.toml`.
  if (path.extension() == ".toml" || spirv::is_named_like_a_shader(path))
    if (std::error_code absent; exists(path, absent))
      throw UsageError(
          fmt::format("--json would replace '{}', which is a manifest or a shader; give the result "
                      "file a name of its own",
                      path.string()));
  reserve_output(path);
}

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
                    const Invocation& invocation) {
  const std::optional<std::string> json_path = invocation.value("json");
  if (json_path) reserve_result_file(*json_path);
  if (settings.dump) harness::prepare_dump_folder(*settings.dump);
  const auto all_requests = [&] {
    const bool roofline = invocation.has("roofline") && !settings.verify_only;
    return roofline ? with_ceilings(make_requests(), settings.seed) : make_requests();
  };
  std::optional<worker::RunReport> measured = [&] {
    ProgressLine line;
    return worker::supervise(
        {all_requests, settings, &catch_interrupts(), std::bind_front(&ProgressLine::show, &line)});
  }();
  if (!measured) return Exit::interrupted;

  Run& run = measured->run;
  analysis::place_on_roofline(run.results);
  run.version = VKBENCH_VERSION;
  run.command = invocation.command_line;
  run.label = invocation.value("label").value_or("");
  const bool delivered = deliver_run(run, json_path, invocation.value("format").value_or("table"));
  return exit_code(run, measured->usage_error || !delivered);
}

std::vector<Command> probe_commands(const std::vector<Probe>& probes) {
  std::vector<Command> commands;
  for (const Probe& probe : probes) {
    Command command{probe.name, probe.summary, "Benchmarks", probe.examples, {}, {}};
    std::ranges::transform(probe.options, std::back_inserter(command.parameters), probe_parameter);
    commands.push_back(benchmark_command(std::move(command), {probe}));
  }
  harness::Settings brief;
  brief.budget = milliseconds(200);
  brief.check_budget = milliseconds(100);
  commands.push_back(benchmark_command({"all",
                                        "Every probe, at its defaults",
                                        "Benchmarks",
                                        {"vkbench all --json results.json", "vkbench all -V"},
                                        {},
                                        {}},
                                       probes, brief));
  return commands;
}

}  // namespace vkbench::cli
