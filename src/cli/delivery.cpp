#include "cli/delivery.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/terminal.hpp"
#include "harness/verify/dump.hpp"
#include "os/files.hpp"
#include "os/signals.hpp"
#include "os/terminal.hpp"
#include "report/file/writer.hpp"
#include "report/formats.hpp"
#include "report/terminal/result_table.hpp"
#include "report/verdicts/verdicts.hpp"

namespace vkbench::cli {
namespace {

bool any_with(const Run& run, Status status) {
  return std::ranges::find(run.results, status, &Result::status) != run.results.end();
}

bool nothing_ran(const Run& run) {
  return std::ranges::count(run.results, Status::skipped, &Result::status) ==
         std::ssize(run.results);
}

}  // namespace

bool deliver(const std::function<void()>& write) {
  try {
    write();
    return true;
  } catch (const UsageError& error) {
    print_error(error.what());
    return false;
  }
}

void save_result(const Run& run, const std::string& path) {
  const bool measured = std::ranges::any_of(
      run.results, [](const Result& result) { return result.passed() || result.is_wrong(); });
  if (measured || existing_file_at(path) == ExistingFile::nothing)
    return os::save_file(path, report::result_json(run));
  print_aside(report::wrap("warning: ",
                           fmt::format("nothing was measured, so '{}' is left as it was", path)));
}

void sign_run(Run& run, const Invocation& invocation) {
  run.version = VKBENCH_VERSION;
  run.command = invocation.command_line;
  run.label = invocation.value("label").value_or("");
}

void print_failures(const Run& run, std::string_view format) {
  if (format == "table" && os::terminal_columns(stdout) && os::terminal_columns(stderr)) return;
  const auto first = std::ranges::find_if(run.results, &Result::failed);
  if (first != run.results.end()) {
    const auto others = std::count_if(first + 1, run.results.end(), std::mem_fn(&Result::failed));
    print_error(fmt::format("{}: {}{}", printable(first->name), printable(first->reason),
                            others > 0 ? fmt::format(" ({} more failed)", others) : ""));
  } else if (nothing_ran(run) && !run.interrupted && !run.results.empty()) {
    print_error("no case could run: " + printable(run.results.front().reason));
  }
}

void reserve_outputs(const Invocation& invocation, const harness::Settings& settings) {
  if (const std::optional<std::string> path = invocation.value("json")) {
    os::reserve_output(*path);
    require_replaceable_by_result(*path);
  }
  if (settings.dump) harness::prepare_dump_folder(*settings.dump);
}

bool deliver_run(Run& run, const Invocation& invocation) {
  run.verdicts = report::worded(std::move(run.verdicts), run.device);
  sign_run(run, invocation);
  const std::optional<std::string> json_path = invocation.value("json");
  const std::string format = invocation.value("format").value_or("table");
  const report::Detail detail = wanted_detail(invocation);
  const auto save = [&] { save_result(run, *json_path); };
  const bool to_stream = json_path && os::is_stream(*json_path);
  bool delivered = !json_path || to_stream || deliver(save);
  os::stop_catching_interrupts();  // What is left can block, and must then end on a signal

  if (json_path && os::is_standard_output(*json_path))
    print_aside(report::render(run, format, palette_for(stderr), detail));
  else
    delivered &= deliver([&] { print(report::render(run, format, palette_for(stdout), detail)); });
  print_aside(report::warning_lines(run, palette_for(stderr)));
  print_failures(run, format);
  return (!to_stream || deliver(save)) && delivered;
}

Exit exit_code(const Run& run, bool usage_error) {
  if (std::ranges::any_of(run.results, &Result::is_wrong)) return Exit::mismatch;
  if (run.interrupted) return Exit::interrupted;
  if (usage_error) return Exit::usage;
  if (any_with(run, Status::error) || run.validation_errors > 0 || nothing_ran(run))
    return Exit::device;
  return Exit::ok;
}

}  // namespace vkbench::cli
