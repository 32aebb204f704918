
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
#include "tune/tuner.hpp"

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

tune::Task read_task(const MakeTunable& make_tunable, const Invocation& invocation) {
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
  task.tunable = make_tunable(invocation, task.settings);
  return task;
}

std::unique_ptr<Tunable> read_tunable_manifest(const Invocation& invocation,
                                               harness::Settings& settings) {
  if (!invocation.has("file"))
    throw UsageError("name a manifest to tune; see `vkbench tune --help`");
  manifest::Manifest read =
      read_manifests(std::array{*invocation.value("file")}, invocation).front();
  settings.robust = read.robust;
  return manifest::tunable_of(std::move(read), services_for(settings, invocation),
                              fmt::to_string(fmt::join(invocation.all("set"), " ")));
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

}  // namespace

Command tune_command() { return tune_command_for(read_tunable_manifest); }

Command tune_command_for(const MakeTunable& make_tunable) {
  Command command{
      "tune",
      "The fastest settings of your shader that give the right answer",
      "Benchmarks",
      {"vkbench tune examples/sgemm/sgemm.toml",
       "vkbench tune kernel.toml --budget 10m --resume kernel.tune"},
      {{.name = "file",
        .help = "The manifest, with lists to search",
        .value_name = "FILE",
        .positional = true},
       {"budget", 0, "Take about this long; without it, stop once the gains do", "DURATION"},
       {"exhaustive", 0, "Try every combination", "", Takes::nothing},
       {"resume", 0, "Save each trial in this file, and go on from those that it has", "FILE"}},
      [=](const Invocation& invocation) {
        return run_search(read_task(make_tunable, invocation), invocation);
      },
      [=](const Invocation& invocation, const worker::Worker& worker) {
        ProgressLine line;
        tune::work(read_task(make_tunable, invocation), worker,
                   std::bind_front(&ProgressLine::show, &line));
      }};
  for (std::vector<Parameter> more :
       {manifest_parameters(),
        paired_sampling_parameters(
            {"variant", "verify-only", "roofline"},
            "Budget for each size's shortlist (2s; 10s on a software device)")})
    std::ranges::move(more, std::back_inserter(command.parameters));
  return command;
}

}  // namespace vkbench::cli
