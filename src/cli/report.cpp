#include <fmt/core.h>

#include <map>

#include "cli/commands.hpp"
#include "cli/delivery.hpp"
#include "cli/saved_results.hpp"
#include "cli/terminal.hpp"
#include "os/files.hpp"
#include "report/exports/exports.hpp"
#include "report/file/reader.hpp"
#include "report/file/writer.hpp"
#include "report/formats.hpp"
#include "report/html/page.hpp"
#include "report/terminal/result_table.hpp"
#include "report/verdicts/verdicts.hpp"
#include "vkbench/error.hpp"

namespace vkbench::cli {
namespace {

void require_safe_output(const std::string& output, const Paths& paths, const std::string& format) {
  std::error_code absent;
  for (const std::string& path : paths)
    if (std::filesystem::equivalent(output, path, absent))
      throw UsageError(fmt::format("'{}' is one of the result files; choose another -o", output));
  require_replaceable_by_report(output, format);
}

std::string page_of(const Paths& paths) {
  report::PageContent content;
  report::read_result_files(paths, [&](SavedRun saved) { content.add(std::move(saved)); });
  return std::move(content).html();
}

/// The rows of every file, in order of the runs' start.
std::string csv_of(const Paths& paths) {
  std::multimap<std::optional<std::time_t>, std::string> rows;
  report::read_result_files(paths, [&](SavedRun saved) {
    rows.emplace(start_time(saved), report::valid_utf8(report::csv_rows(saved.run)));
  });
  std::string text = report::csv_heading();
  for (const auto& [started, of_run] : rows) text += of_run;
  return text;
}

Exit report_files(const Invocation& invocation) {
  const Paths paths = invocation.all("files");
  const std::optional<std::string> output = invocation.value("output");
  const std::string format = invocation.value("format").value_or(output ? "html" : "table");
  const bool takes_many = format == "html" || format == "csv";
  if (paths.empty()) throw UsageError("give a result file; `vkbench all --json FILE` saves one");
  if (paths.size() > 1 && !takes_many)
    throw UsageError(
        fmt::format("the {} format shows one file; for several, write a page with -o report.html, "
                    "use --format csv, or see `vkbench history`",
                    format));
  if (output) require_safe_output(*output, paths, format);
  const auto write = [&](const std::string& text) {
    output ? os::save_file(*output, text) : print(text);
  };

  if (takes_many) {
    write(format == "html" ? page_of(paths) : csv_of(paths));
    return Exit::ok;
  }
  Run run = report::read_result_file(paths.front()).run;
  if (format == "junit") report::reword_offload_verdicts(run);
  write(report::render(run, format, output ? report::Palette{} : palette_for(stdout),
                       wanted_detail(invocation)));
  if (format == "table") print_aside(report::warning_lines(run, palette_for(stderr)));
  return Exit::ok;
}

}  // namespace

Command report_command() {
  std::vector<std::string> formats = report::format_names();
  formats.insert(formats.begin(), "html");
  return {
      "report",
      "Turn result files into a web page, or export them",
      "Result files",
      {"vkbench report results.json -o report.html", "vkbench report nightly/*.json -o trends.html",
       "vkbench report results.json --format csv"},
      {file_list("files", "Result files; a page and CSV take several", true),
       {"output", 'o', "Write to this file; as HTML, unless --format says otherwise", "FILE"},
       format_choice(std::move(formats)),
       details_parameter()},
      report_files};
}

}  // namespace vkbench::cli
