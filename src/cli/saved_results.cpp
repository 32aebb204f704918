#include "cli/saved_results.hpp"

#include <fmt/format.h>

#include "cli/terminal.hpp"
#include "core/files.hpp"
#include "report/comparison_formats.hpp"
#include "report/formats.hpp"
#include "report/html/page.hpp"
#include "report/terminal/result_table.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

using Paths = std::vector<std::string>;

Parameter file_list(std::string name, std::string help, bool positional) {
  return {.name = std::move(name),
          .help = std::move(help),
          .value_name = "FILE",
          .takes = Parameter::Takes::many,
          .positional = positional};
}

Parameter format_choice(std::vector<std::string> names) {
  return {.name = "format",
          .help = fmt::format("Output: {}", fmt::join(names, ", ")),
          .value_name = "NAME",
          .choices = std::move(names)};
}

Paths paths_in(const Invocation& invocation, const std::string& name) {
  return invocation.has(name) ? invocation.values.at(name) : Paths{};
}

std::vector<SavedRun> read_runs(const Paths& paths) {
  std::vector<SavedRun> runs;
  std::ranges::transform(paths, std::back_inserter(runs), report::read_result_file);
  return runs;
}

bool is_among(const std::string& path, std::span<const std::string> others) {
  std::error_code absent;
  return std::ranges::any_of(others, [&](const std::string& other) {
    return std::filesystem::equivalent(path, other, absent);
  });
}

/// A run that counted twice would make the noise look smaller than it is.
std::vector<SavedRun> read_side(const Paths& paths) {
  for (std::size_t index = 1; index < paths.size(); ++index)
    if (is_among(paths[index], std::span(paths).first(index)))
      throw UsageError(fmt::format("'{}' is given twice on one side; give it once", paths[index]));
  return read_runs(paths);
}

double parse_threshold(const std::string& text) {
  const bool marked = text.ends_with('%');
  double percent = -1;
  try {
    percent = parse_real(std::string_view(text).substr(0, text.size() - (marked ? 1 : 0)));
  } catch (const UsageError&) {
    throw UsageError(fmt::format("--threshold: '{}' is not a percentage; write it like 5%", text));
  }
  if (percent < 0 || percent > 1e6)
    throw UsageError(fmt::format("--threshold: '{}' must be from 0% to 1000000%", text));
  if (!marked && percent > 0 && percent < 1)
    throw UsageError(fmt::format("--threshold: '{0}' could be {0}% or {1:g}%; add the % sign", text,
                                 100 * percent));
  return percent / 100;
}

std::pair<Paths, Paths> compared_paths(const Invocation& invocation) {
  const Paths both = paths_in(invocation, "files");
  const Paths before = paths_in(invocation, "old");
  const Paths after = paths_in(invocation, "new");
  if (both.size() == 2 && before.empty() && after.empty()) return {{both[0]}, {both[1]}};
  if (both.empty() && !before.empty() && !after.empty()) return {before, after};
  throw UsageError("give two files, OLD and NEW, or several with --old FILE... --new FILE...");
}

Exit compare_files(const Invocation& invocation) {
  analysis::GateRules rules{.strict = invocation.has("strict"),
                            .across_devices = invocation.has("across-devices")};
  if (const auto text = invocation.value("threshold")) rules.threshold = parse_threshold(*text);
  const auto [old_paths, new_paths] = compared_paths(invocation);
  const std::vector<SavedRun> before = read_side(old_paths);
  const std::vector<SavedRun> after = read_side(new_paths);

  const analysis::Comparison comparison = analysis::compare(before, after, rules);
  const std::string format = invocation.value("format").value_or("table");
  print(report::render(comparison, format, palette_for(stdout)));
  if (comparison.passed()) return Exit::ok;
  if (!comparison.any_timed())
    print_error("no timed case in common; run the same probes and sizes, without --verify-only");
  else if (format != "table")
    print_aside(report::comparison_summary(comparison) + '\n');
  return comparison.any_fails() ? Exit::regression : Exit::usage;
}

bool holds_results(const std::string& path) {
  if (is_stream(path)) return false;
  try {
    report::read_result_file(path);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

Exit report_files(const Invocation& invocation) {
  const Paths paths = paths_in(invocation, "files");
  const std::optional<std::string> output = invocation.value("output");
  const std::string format = invocation.value("format").value_or(output ? "html" : "table");
  if (paths.empty()) throw UsageError("give a result file; `vkbench all --json FILE` saves one");
  if (paths.size() > 1 && format != "html")
    throw UsageError(fmt::format(
        "the {} format shows one file; for several side by side, write a page with -o report.html",
        format));
  if (output && is_among(*output, paths))
    throw UsageError(fmt::format("'{}' is one of the result files; choose another -o", *output));
  // As when a shell expands `-o run*.json`.
  if (output && format != "json" && holds_results(*output))
    throw UsageError(fmt::format(
        "-o would replace the result file '{}'; put the name of the output straight after -o",
        *output));

  const std::vector<SavedRun> runs = read_runs(paths);
  const report::Palette palette = output ? report::Palette{} : palette_for(stdout);
  const std::string text = format == "html" ? report::report_page(runs)
                                            : report::render(runs.front().run, format, palette);
  if (output)
    save_file(*output, text);
  else
    print(text);
  if (format == "table") print_aside(report::warning_lines(runs.front().run, palette_for(stderr)));
  return Exit::ok;
}

}  // namespace

Command compare_command() {
  constexpr auto flag = Parameter::Takes::nothing;
  return {"compare",
          "Judge new results against old; exit 4 on a regression",
          "Result files",
          {"vkbench compare old.json new.json",
           "vkbench compare --old old-*.json --new new-*.json --format markdown"},
          {file_list("files", "The old result file, then the new", true),
           file_list("old", "Several runs of the old code", false),
           file_list("new", "Several runs of the new code", false),
           {"threshold", 0, "The largest change that counts as none (5%)", "PERCENT"},
           {"strict", 0, "Fail on inconclusive cases too", "", flag},
           {"across-devices", 0, "Allow the sides to come from different devices", "", flag},
           format_choice(report::comparison_format_names())},
          compare_files};
}

Command report_command() {
  std::vector<std::string> formats = report::format_names();
  formats.insert(formats.begin(), "html");
  return {"report",
          "Turn result files into a web page, or export one",
          "Result files",
          {"vkbench report results.json -o report.html", "vkbench report pi-*.json -o fleet.html",
           "vkbench report results.json --format csv"},
          {file_list("files", "Result files; a page shows several side by side", true),
           {"output", 'o', "Write to this file; as HTML, unless --format says otherwise", "FILE"},
           format_choice(std::move(formats))},
          report_files};
}

}  // namespace vkbench::cli
