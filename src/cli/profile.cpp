#include <fmt/format.h>

#include <cstring>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/run_options.hpp"
#include "cli/terminal.hpp"
#include "os/files.hpp"
#include "os/signals.hpp"
#include "profile/capture/replay.hpp"
#include "profile/profiler.hpp"
#include "report/markup.hpp"
#include "report/profile_text.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/profile_table.hpp"
#include "report/terminal/result_table.hpp"

namespace vkbench::cli {
namespace {

using profile::CaptureOutcome;

constexpr std::size_t usual_top = 10;
constexpr std::chrono::seconds usual_replay_timeout(60);

/// An option's value, which must be 1 or more. Throws UsageError.
std::uint64_t read_amount(const Invocation& invocation, const std::string& name,
                          std::uint64_t (*parse)(std::string_view), std::uint64_t usual) try {
  const std::uint64_t amount = invocation.has(name) ? parse(*invocation.value(name)) : usual;
  if (amount == 0 || amount > 1024 * GiB) throw UsageError("give a value from 1 to 2^40");
  return amount;
} catch (const UsageError& error) {
  throw UsageError(fmt::format("--{}: {}", name, error.what()));
}

profile::Options read_profile_options(const Invocation& invocation, std::size_t top) {
  profile::Options options{invocation.all("program"), invocation.value("trace")};
  options.times_every_call = invocation.has("every-call");
  if (options.program.empty())
    throw UsageError("name the program after --, as in `vkbench profile -- ./app --its-option`");
  for (const char* name : {"kernel", "capture-size", "timeout"})
    if (invocation.has(name) && !invocation.has("capture"))
      throw UsageError(fmt::format("--{} goes with --capture; add --capture FOLDER", name));
  if (invocation.has("json") && options.trace &&
      os::resolved(*invocation.value("json")) == os::resolved(*options.trace))
    throw UsageError("--json and --trace name the same file; give each its own");
  if (const std::optional<std::string> folder = invocation.value("capture"))
    options.capture = {
        *folder, top, invocation.all("kernel"),
        read_amount(invocation, "capture-size", parse_size, profile::CaptureOptions{}.most_bytes),
        read_duration(invocation, "timeout").value_or(usual_replay_timeout)};
  return options;
}

std::string why_no_work(const profile::Profiled& profiled) {
  const ProfiledProgram& program = *profiled.run.program;
  constexpr std::array causes{
      "never used Vulkan, so there is nothing to report. If it should have, check that it keeps "
      "its environment, and that it is built for the same processor as vkbench",
      "started Vulkan, but opened no device; check that it found the one that you expect",
      "opened a Vulkan device, but was not seen to finish any work there"};
  return fmt::format("{}{} {}.", program.name,
                     program.failure.empty() ? "" : fmt::format(" ({})", program.failure),
                     causes.at(static_cast<std::size_t>(profiled.reached)));
}

std::string capture_table(std::span<const CaptureOutcome> outcomes,
                          const report::Palette& palette) {
  using report::Style;
  constexpr auto left = report::Align::left;
  const std::array<report::Cell, 4> verdicts{{{"not captured", Style::bad},
                                              {"matches", Style::good},
                                              {"matches", Style::good},
                                              {"varies", Style::caution}}};
  constexpr std::array<std::string_view, 4> explanations{
      "", "", "its answer varies from run to run, and the manifest allows for that",
      "its answer differs from run to run; the manifest suggests keys that allow for that"};
  report::Table table{{{"capture", left}, {"replay", left}, {"size", report::Align::right, 1}}};
  for (const CaptureOutcome& outcome : outcomes) {
    const auto kind = static_cast<std::size_t>(outcome.replay);
    table.rows.push_back({{{outcome.folder.empty() ? outcome.kernel : outcome.folder.string()},
                           verdicts.at(kind),
                           {outcome.folder.empty() ? "" : format_size(outcome.bytes)}},
                          {std::string(explanations.at(kind)), outcome.remark}});
  }
  return report::grid_text(table, palette);
}

void save_and_list_captures(const profile::Profiled& profiled,
                            const profile::CaptureOptions& options) {
  std::vector<CaptureOutcome> outcomes;
  os::catch_interrupts();
  {
    ProgressLine line;
    profiled.save_captures({[&](std::size_t done, std::size_t total, const std::string& kernel) {
                              line.show(done, total, "replaying " + kernel);
                            },
                            [&](const CaptureOutcome& outcome) { outcomes.push_back(outcome); }});
  }
  os::stop_catching_interrupts();
  std::string text = capture_table(outcomes, palette_for(stderr));
  if (os::interruption())
    text += "Interrupted, so the remaining kernels were not captured.\n";
  else if (outcomes.empty())
    text = options.patterns.empty() ? "There was no kernel to capture.\n"
                                    : "No kernel matches --kernel; give part of a name above.\n";
  const std::string folder = options.folder;
  const bool is_plain = std::ranges::all_of(folder, [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("/._-", c) != nullptr;
  });
  if (std::ranges::count(outcomes, "", &CaptureOutcome::folder) < std::ssize(outcomes))
    text += fmt::format("\nTo verify, check and time them: vkbench run {}/*/*.toml\n",
                        is_plain ? folder : printable(report::shell_word(folder)));
  print_aside('\n' + text);
}

/// Gives false if an output could not be written.
bool report_profile(profile::Profiled& profiled, const profile::Options& options,
                    const Invocation& invocation, std::size_t top) {
  Run& run = profiled.run;
  const report::Palette palette = palette_for(stderr);
  if (profiled.reached != profile::Reached::work)
    print_aside(report::wrap("vkbench: ", why_no_work(profiled)));
  else
    print_aside('\n' + report::profile_table(run, top, palette));
  print_aside(report::warning_lines(run, palette));

  sign_run(run, invocation);
  const std::optional<std::string> json = invocation.value("json");
  bool delivered = !json || deliver([&] { save_result(run, *json); });
  if (options.trace) delivered &= deliver(profiled.finish_trace);
  if (profiled.reached != profile::Reached::work) return delivered;
  if (options.capture)
    save_and_list_captures(profiled, *options.capture);
  else if (!run.results.empty())
    print_aside(palette.paint(report::wrap("", report::capture_advice), report::Style::dim));
  return delivered;
}

Exit run_profile(const Invocation& invocation) {
  const std::size_t top = read_amount(invocation, "top", parse_count, usual_top);
  const profile::Options options = read_profile_options(invocation, top);
  reserve_outputs(invocation, {});
  os::Ending ending;
  bool delivered = false;
  {  // Its files must be gone before a signal ends this process
    profile::Profiled profiled = profile::run_profiled(options);
    ending = profiled.ending;
    delivered = report_profile(profiled, options, invocation, top);
  }
  ending.repeat_signal();
  if (ending.code != 0) return static_cast<Exit>(ending.code);
  if (options.capture && os::interruption()) return Exit::interrupted;
  return delivered ? Exit::ok : Exit::usage;
}

}  // namespace

Command profile_command() {
  return {
      "profile",
      "Which kernels take any program's GPU time, and a manifest for each",
      "Benchmarks",
      {"vkbench profile -- llama-bench -m model.gguf",
       "vkbench profile --capture kernels -- ./app --its-option",
       "vkbench profile --json app.json --trace app.trace.json -- ./app"},
      {{.name = "program",
        .help = "After --, the program and its arguments",
        .value_name = "PROGRAM",
        .takes = Takes::rest,
        .positional = true},
       {"top", 0, "How many kernels to show, and to capture (10)", "N"},
       {"every-call", 0, "Time every call of a short kernel, not a sample; it slows the program",
        "", Takes::nothing},
       {"json", 0, "Also save the result file", "FILE"},
       {"label", 0, "Name the run in its result file, such as by a commit", "TEXT"},
       {"trace", 0, "Also save a timeline that Perfetto opens, with every call", "FILE"},
       {"capture", 0, "Save each top kernel here, with its data and a manifest", "FOLDER"},
       {"kernel", 0, "Capture only kernels with this in their name; * is any text", "PATTERN",
        Takes::one_each_time},
       {"capture-size", 0, "The most data to save for one kernel (1GiB)", "SIZE"},
       {"timeout", 0, "Longest wait for a replay to compile or to run (60s)", "DURATION"}},
      run_profile,
      [](const Invocation& /*invocation*/, const worker::Worker& worker) {
        profile::work_on_replay(worker);
      }};
}

}  // namespace vkbench::cli
