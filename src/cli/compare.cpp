#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/saved_results.hpp"
#include "cli/terminal.hpp"
#include "os/files.hpp"
#include "report/comparison_formats.hpp"
#include "report/file/reader.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

/// A run that counted twice would make the noise look smaller than it is.
std::vector<SavedRun> read_side(const Paths& paths) {
  if (const std::optional<std::string> path = os::first_repeat(paths))
    throw UsageError(fmt::format("'{}' is given twice on one side; give it once", *path));
  std::vector<SavedRun> runs;
  std::ranges::transform(paths, std::back_inserter(runs), report::read_result_file);
  return runs;
}

std::pair<Paths, Paths> compared_paths(const Invocation& invocation) {
  const Paths both = invocation.all("files");
  const Paths before = invocation.all("old");
  const Paths after = invocation.all("new");
  if (both.size() == 2 && before.empty() && after.empty()) return {{both[0]}, {both[1]}};
  if (both.empty() && !before.empty() && !after.empty()) return {before, after};
  throw UsageError("give two files, OLD and NEW, or several with --old FILE... --new FILE...");
}

Exit compare_files(const Invocation& invocation) {
  const analysis::GateRules rules = read_gate_rules(invocation);
  const auto [old_paths, new_paths] = compared_paths(invocation);
  const std::vector<SavedRun> before = read_side(old_paths);
  const std::vector<SavedRun> after = read_side(new_paths);

  const analysis::Comparison comparison = analysis::compare(before, after, rules);
  const std::string format = invocation.value("format").value_or("table");
  print(report::render(comparison, format, palette_for(stdout), wanted_detail(invocation)));
  if (comparison.passed()) return Exit::ok;
  if (!comparison.any_timed())
    print_error(comparison.why_untimed);
  else if (format != "table")
    print_aside(report::comparison_summary(comparison) + '\n');
  return comparison.any_fails() ? Exit::regression : Exit::usage;
}

}  // namespace

Command compare_command() {
  Command command{"compare",
                  "Judge new results against old; exit 4 on a regression",
                  "Result files",
                  {"vkbench compare old.json new.json",
                   "vkbench compare --old old-*.json --new new-*.json --format markdown"},
                  {file_list("files", "The old result file, then the new", true),
                   file_list("old", "Several runs of the old code", false),
                   file_list("new", "Several runs of the new code", false)},
                  compare_files};
  std::ranges::move(gate_parameters(), std::back_inserter(command.parameters));
  command.parameters.insert(
      command.parameters.end(),
      {{"across-devices", 0, "Allow the sides to come from different devices", "", Takes::nothing},
       format_choice(report::comparison_format_names()),
       details_parameter()});
  return command;
}

}  // namespace vkbench::cli
