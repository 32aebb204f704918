#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/manifest_options.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "harness/safety/full_check.hpp"
#include "harness/verify/reference_runner.hpp"
#include "interpreter/device.hpp"
#include "manifest/probe.hpp"
#include "os/signals.hpp"
#include "probes/imagined_devices.hpp"
#include "probes/probes.hpp"
#include "probes/vp9/probe.hpp"
#include "program/build.hpp"
#include "program/limits.hpp"
#include "program/settings.hpp"
#include "report/check_formats.hpp"
#include "results/defect_text.hpp"
#include "worker/supervisor.hpp"
#include "worker/worker.hpp"

namespace vkbench::cli {
namespace {

constexpr std::chrono::seconds usual_check_time(20);
constexpr const char* check_probe_name = "check";

std::vector<std::uint32_t> read_subgroup_sizes(const Invocation& invocation) {
  const auto& known = interpreter::subgroup_sizes;
  std::set<std::uint32_t> sizes;
  for (const std::string& list : invocation.all("subgroup-size")) {
    for (const std::string& text : split_at_commas(list)) {
      const auto* size =
          std::ranges::find(known, text, [](std::uint32_t each) { return std::to_string(each); });
      if (size == known.end())
        throw UsageError(
            fmt::format("--subgroup-size: '{}' is not one of {}", text, sizes_text(known)));
      sizes.insert(*size);
    }
  }
  if (sizes.empty()) return {known.begin(), known.end()};
  return {sizes.begin(), sizes.end()};
}

std::vector<harness::Subject> manifest_subjects(const Invocation& invocation,
                                                const harness::Settings& settings) {
  // The interpreter stands in for whichever device a reference names.
  manifest::Services services = services_for(settings, invocation);
  services.find_device = [](const std::string& /*wanted*/) { return interpreter::device_info(); };
  services.run_once = [](const DeviceInfo& device, const Prepare& prepare) {
    return harness::interpret_once(device, prepare, Nanoseconds::max());
  };
  services.allows_unverified = true;
  std::vector<manifest::PlannedManifest> planned =
      plan_manifests(read_manifests(invocation.all("file"), invocation), services);
  for (manifest::PlannedManifest& each : planned) each.allows_self_reference = true;
  const Probe probe = probe_of(check_probe_name, std::move(planned), services);
  std::vector<harness::Subject> subjects;
  for (Case& each : probe.cases({{}, {}, settings.seed}, interpreter::device_info())) {
    harness::Subject& subject =
        subjects.emplace_back(harness::name_case(probe.name, std::move(each)));
    for (const std::uint32_t size : read_subgroup_sizes(invocation))
      subject.builds.push_back({interpreter::device_info(size), subject.chosen.definition.prepare});
  }
  return subjects;
}

bool has_shader(const Case& definition, const DeviceInfo& device) try {
  const program::Program program = program::build(definition.prepare, device);
  program::require_fit(program, device, UINT64_MAX);
  return program.device_work() != nullptr && !definition.beside &&
         std::ranges::any_of(program.device_work()->steps, [](const program::Step& step) {
           return std::holds_alternative<program::Dispatch>(step.command);
         });
} catch (const Unsupported&) {
  return false;
}

void add_built_in(const Probe& probe, const Arguments& arguments, const DeviceInfo& device,
                  std::vector<harness::Subject>& subjects) {
  for (Case& each : program::cases_of(probe, arguments, device)) {
    if (!has_shader(each, device)) continue;
    const harness::ChosenCase chosen = harness::name_case(probe.name, std::move(each));
    auto subject = std::ranges::find(subjects, chosen.name,
                                     [](const auto& known) { return known.chosen.name; });
    if (subject == subjects.end()) {
      const auto last_of_probe =
          std::find_if(subjects.rbegin(), subjects.rend(),
                       [&](const auto& known) { return known.chosen.probe == probe.name; });
      subject = subjects.insert(last_of_probe != subjects.rend() ? last_of_probe.base() : subject,
                                {chosen, {}});
    }
    subject->builds.push_back({device, chosen.definition.prepare});
  }
}

std::vector<harness::Subject> built_in_subjects(const Invocation& invocation, std::uint64_t seed) {
  std::vector<harness::Subject> subjects;
  for (const DeviceInfo& device : probes::imagined_devices(read_subgroup_sizes(invocation))) {
    std::vector<Probe> all = probes::table();  // A probe's cases may not outlive its next ones
    all.push_back(probes::vp9_clip(vp9::Clip::built_in(), {.progress = [](auto...) {}}));
    for (const Probe& probe : all)
      for (const Arguments::Given& given : probe.options_to_check)
        add_built_in(probe, {probe.options, given, seed}, device, subjects);
  }
  return subjects;
}

void work_on_check(const Invocation& invocation, const worker::Worker& worker) {
  const harness::Settings settings = read_settings(invocation);
  const std::vector<harness::Subject> subjects = invocation.has("built-in")
                                                     ? built_in_subjects(invocation, settings.seed)
                                                     : manifest_subjects(invocation, settings);
  ProgressLine line;
  harness::ReferenceReports references;
  for (std::size_t done = 0; done < subjects.size() && !os::interruption(); ++done) {
    const harness::FinishedCase finished = harness::check_fully(
        subjects[done],
        {read_duration(invocation, "max-time").value_or(usual_check_time), &os::interruption(),
         std::bind_front(&ProgressLine::show, &line, done, subjects.size())},
        references);
    if (!os::interruption() || finished.result.status == Status::unsafe) worker.send(finished);
  }
}

Exit run_check(const Invocation& invocation) {
  if (invocation.has("built-in") == invocation.has("file"))
    throw UsageError(
        "name the manifests to check, or else pass --built-in; see `vkbench check --help`");
  // So that bad input is refused before a worker starts
  const harness::Settings settings = read_settings(invocation);
  read_subgroup_sizes(invocation);
  read_manifests(invocation.all("file"), invocation);

  os::catch_interrupts();
  worker::RunReport report = [&] {
    const ProgressLine left_by_a_dead_worker;
    return worker::gather_cases(settings.timeout);
  }();
  report.run.interrupted = os::interruption();
  os::stop_catching_interrupts();
  const std::string format = invocation.value("format").value_or("table");
  print(report::render_check(report.run, format, palette_for(stdout)));
  print_failures(report.run, format);
  return exit_code(report.run, report.usage_error);
}

}  // namespace

Command check_command() {
  Command command{
      "check",
      "Races and other undefined behaviour in your shader, with no GPU",
      "Benchmarks",
      {"vkbench check examples/matmul/matmul.toml",
       "vkbench check kernel.toml --subgroup-size 32,64 --format junit",
       "vkbench check --built-in"},
      {{.name = "file",
        .help = "The manifests",
        .value_name = "FILE",
        .takes = Takes::many,
        .positional = true},
       {"built-in", 0, "Check the built-in probes' shaders", "", Takes::nothing},
       {"subgroup-size", 0, "Try only these sizes (4 to 128)", "N,...", Takes::one_each_time},
       {"max-time", 0, "Budget for each case (20s)", "DURATION"},
       {.name = "format",
        .help = "Output: table, json, junit",
        .value_name = "NAME",
        .choices = {"table", "json", "junit"}}},
      run_check,
      work_on_check};
  for (Parameter& parameter : manifest_parameters())
    if (parameter.name != "unverified") command.parameters.push_back(std::move(parameter));
  for (Parameter& parameter : run_parameters()) {
    parameter.group = Parameter{}.group;
    if (parameter.name == "seed" || parameter.name == "timeout")
      command.parameters.push_back(std::move(parameter));
  }
  return command;
}

}  // namespace vkbench::cli
