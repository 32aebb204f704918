
#include <fmt/format.h>

#include "analysis/ranking/fastest.hpp"
#include "analysis/ranking/shortlist.hpp"
#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/manifest_options.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "manifest/probe.hpp"
#include "os/signals.hpp"
#include "probes/probes.hpp"
#include "report/verdicts/verdicts.hpp"
#include "tune/built_in.hpp"
#include "tune/tuner.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::cli {
namespace {

/// A terminal gets one line that changes. A log gets a line for each gain.
class SearchProgress {
 public:
  void searching(const tune::SearchStatus& status) {
    const std::string failed = status.failed > 0 ? fmt::format("{} failed, ", status.failed) : "";
    best_ = status.best ? fmt::format("best so far {} with {}", format_duration(status.best->ns),
                                      status.best->variant)
                        : "nothing timed yet";
    const std::string text = fmt::format("{}: {}{}", status.label, failed, best_);
    line_.show(status.tried, status.combinations, text);
    if (!line_.is_shown() && status.has_gained)
      print_aside(fmt::format("[{}/{}] {}\n", status.tried, status.combinations, printable(text)));
  }

  /// Now, since a second Ctrl-C ends it all.
  void interrupted() {
    line_.wipe();
    print_aside(printable(fmt::format("interrupted, with {}; measuring it afresh", best_)) + '\n');
  }

  tune::Observer observer() {
    return {std::bind_front(&SearchProgress::searching, this), [this] { interrupted(); }};
  }

 private:
  ProgressLine line_;
  std::string best_;
};

/// A search expects failures, so they count only if they leave a size with no winner.
Exit exit_for_searches(const Run& run) {
  if (run.interrupted) return Exit::interrupted;
  const auto barren = std::ranges::find(run.searches, "", &Search::winner);
  if (barren == run.searches.end()) return run.validation_errors > 0 ? Exit::device : Exit::ok;
  if (const auto refusal = analysis::unranked_verdict(analysis::shortlist_of(*barren, run))) {
    print_error(printable(report::worded({*refusal}, run.device).front().text));
    return Exit::usage;
  }
  const std::vector<Dropouts>& dropouts = barren->dropouts;
  const bool tried_all = barren->tried == barren->combinations;
  print_error(printable(fmt::format(
      "no combination of {} {}{}", barren->label, tried_all ? "works" : "that was tried works",
      dropouts.empty()
          ? ""
          : fmt::format("; {}: {}", dropouts.front().variant, dropouts.front().reason))));
  const auto met = [&](Fate fate) {
    return std::ranges::count(dropouts, fate, &Dropouts::fate) > 0;
  };
  return met(Fate::wrong) || met(Fate::unsafe)        ? Exit::mismatch
         : met(Fate::uncompiled) || met(Fate::failed) ? Exit::usage
                                                      : Exit::device;
}

/// All but its Tunable.
tune::Task read_task(const Invocation& invocation) {
  harness::Settings usual;
  usual.budget = std::chrono::milliseconds(200);  // It holds only for the ceilings
  tune::Task task{.tunable = nullptr,
                  .settings = read_settings(invocation, usual),
                  .budget = read_duration(invocation, "budget"),
                  .confirmation_budget = read_duration(invocation, "max-time"),
                  .exhaustive = invocation.has("exhaustive"),
                  .resume = invocation.value("resume"),
                  .ceilings = probes::ceilings()};
  if (task.budget && !task.confirmation_budget)
    task.confirmation_budget = std::min<Nanoseconds>(*task.budget / 10, std::chrono::seconds(2));
  return task;
}

tune::Task read_manifest_task(const Invocation& invocation) {
  tune::Task task = read_task(invocation);
  if (!invocation.has("file"))
    throw UsageError("name a manifest or a probe to tune; see `vkbench tune --help`");
  manifest::Manifest read =
      read_manifests(std::array{*invocation.value("file")}, invocation).front();
  task.settings.robust = read.robust;
  task.tunable = manifest::tunable_of(std::move(read), services_for(task.settings, invocation),
                                      fmt::to_string(fmt::join(invocation.all("set"), " ")));
  return task;
}

tune::BuiltInKernel read_kernel(const Probe& probe, const tune::Task& task,
                                const Invocation& invocation) {
  tune::BuiltInKernel kernel{probe, read_arguments(invocation, probe, task.settings.seed)};
  for (const char* name : {"device", "cache"})
    if (const std::optional<std::string> text = invocation.value(name))
      kernel.options_to_repeat[name] = *text;
  return kernel;
}

Exit run_search(const tune::Task& task, const Invocation& invocation) {
  reserve_outputs(invocation, task.settings);
  if (const std::optional<std::string> json = invocation.value("json");
      json && task.resume &&
      weakly_canonical(absolute(*task.resume)) ==
          weakly_canonical(std::filesystem::absolute(*json)))
    throw UsageError("--json would replace the file of --resume; give each a name of its own");

  os::catch_interrupts();
  std::optional<Run> run = tune::tune(task, SearchProgress().observer());
  if (!run) return Exit::interrupted;
  const bool delivered = deliver_run(*run, invocation);
  const Exit code = exit_for_searches(*run);
  return delivered || code != Exit::ok ? code : Exit::usage;
}

void work_on(const tune::Task& task, const worker::Worker& worker) {
  ProgressLine line;
  tune::work(task, worker, std::bind_front(&ProgressLine::show, &line));
}

/// `own` are the options that describe the kernel.
std::vector<Parameter> search_parameters(std::vector<Parameter> own) {
  own.insert(
      own.end(),
      {{"budget", 0, "Take about this long; without it, stop once the gains do", "DURATION"},
       {"exhaustive", 0, "Try every combination", "", Takes::nothing},
       {"resume", 0, "Save each trial in this file, and go on from those that it has", "FILE"}});
  std::ranges::move(
      paired_sampling_parameters({"variant", "verify-only", "roofline"},
                                 "Budget for each size's shortlist (2s; 10s on a software device)"),
      std::back_inserter(own));
  return own;
}

bool has_settings(const Probe& probe) {
  return std::ranges::any_of(probe.options,
                             [](const Option& each) { return each.setting.has_value(); });
}

void refuse_probe_as_file(const std::string& file, std::span<const Probe> probes) {
  if (std::error_code absent;
      std::ranges::count(probes, file, &Probe::name) == 0 || std::filesystem::exists(file, absent))
    return;
  std::vector<std::string> names;
  for (const Probe& probe : probes)
    if (has_settings(probe)) names.push_back(probe.name);
  throw UsageError(fmt::format("`{}` has no settings to tune; name a manifest, or one of {}", file,
                               fmt::join(names, ", ")));
}

Command tune_probe_command(const Probe& probe) {
  std::vector<Parameter> parameters;
  for (Option option : probe.options) {
    if (option.setting && option.choices.empty()) option.fallback = option.setting->searched;
    if (!option.is_for_other_rows) parameters.push_back(probe_parameter(option));
  }
  const auto run = [=](const Invocation& invocation) {
    tune::Task task = read_task(invocation);
    tune::BuiltInKernel kernel = read_kernel(probe, task, invocation);
    task.tunable = tune::tunable_of(std::move(kernel), worker::ask_worker(task.settings.timeout));
    return run_search(task, invocation);
  };
  const auto work = [=](const Invocation& invocation, const worker::Worker& worker) {
    tune::Task task = read_task(invocation);
    tune::BuiltInKernel kernel = read_kernel(probe, task, invocation);
    if (worker.job().details.empty()) return worker.send(tune::survey(kernel, task.settings));
    task.tunable = tune::tunable_of(std::move(kernel));
    work_on(task, worker);
  };
  return {probe.name,
          probe.summary,
          "Probes to tune, in place of a file",
          {"vkbench tune " + probe.name},
          search_parameters(std::move(parameters)),
          run,
          work};
}

}  // namespace

Command tune_command(const std::vector<Probe>& probes) {
  std::vector<Parameter> parameters = manifest_parameters();
  parameters.insert(parameters.begin(), {.name = "file",
                                         .help = "The manifest, with lists to search",
                                         .value_name = "FILE",
                                         .positional = true});
  Command command{
      "tune",
      "The fastest right settings of your shader, or of a probe's",
      "Benchmarks",
      {"vkbench tune examples/sgemm/sgemm.toml",
       "vkbench tune kernel.toml --budget 10m --resume kernel.tune", "vkbench tune sort --pairs"},
      search_parameters(std::move(parameters)),
      [probes](const Invocation& invocation) {
        refuse_probe_as_file(invocation.value("file").value_or(""), probes);
        return run_search(read_manifest_task(invocation), invocation);
      },
      [](const Invocation& invocation, const worker::Worker& worker) {
        work_on(read_manifest_task(invocation), worker);
      }};
  for (const Probe& probe : probes)
    if (has_settings(probe)) command.subcommands.push_back(tune_probe_command(probe));
  return command;
}

}  // namespace vkbench::cli
