#include <fmt/core.h>

#include "core/device_text.hpp"
#include "core/names.hpp"
#include "report/comparison_formats.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"

namespace vkbench::report {
namespace {

/// `kind` is a status or an outcome, which the style sheet colours.
std::string finding(std::string_view kind, std::string_view subject, std::string_view text) {
  return fmt::format(R"(<li><span class="tag {0}">{0}</span> <b>{1}</b> {2}</li>)", kind,
                     html_text(subject), html_text(text));
}

std::string run_findings(const Run& run) {
  std::string items;
  for (const Result& result : run.results)
    if (result.failed() || result.status == Status::unverified)
      items += finding(name_of(result.status), result.name, result.reason);
  for (const Verdict& verdict : run.verdicts)
    items +=
        fmt::format("<li><b>{}</b> {}</li>", html_text(verdict.probe), html_text(verdict.text));
  return items;
}

/// Between devices, slower and faster are no verdicts; the tables give the ratios.
std::string findings_against_first(std::span<const SavedRun> runs, std::size_t index) {
  if (index == 0 || !analysis::same_device(runs.front().run.device, runs[index].run.device))
    return "";
  const Comparison comparison = analysis::compare(runs.first(1), runs.subspan(index, 1), {});
  if (!comparison.any_timed()) return "";
  std::string items = fmt::format("<li><b>Against A</b> {}</li>", comparison_summary(comparison));
  for (const ComparedCase& compared : comparison.cases)
    if (compared.outcome == Outcome::slower || compared.outcome == Outcome::faster)
      items += finding(name_of(compared.outcome), compared.name, ratio_and_interval(compared));
  for (const std::string& line : change_lines(comparison)) items += finding("changed", "", line);
  return items;
}

std::string warnings_html(const Run& run) {
  const std::vector<std::string> warnings = merged_warnings(run);
  if (warnings.empty()) return "";
  std::string items;
  for (const std::string& warning : warnings) items += "<li>" + html_text(warning) + "</li>";
  return fmt::format(
      R"(<details class="warnings"><summary>{} warning{}</summary><ul>{}</ul></details>)",
      warnings.size(), warnings.size() > 1 ? "s" : "", items);
}

std::string_view run_standing(const Run& run) {
  const auto any = [&](Status status) {
    return std::ranges::count(run.results, status, &Result::status) > 0;
  };
  if (any(Status::mismatch) || any(Status::error) || run.validation_errors > 0) return "error";
  return any(Status::ok) && !any(Status::unverified) && !run.interrupted ? "ok" : "unverified";
}

}  // namespace

std::string verdicts_html(std::span<const SavedRun> runs) {
  std::string cards;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    cards += fmt::format(
        R"(<article class="card"><p class="tally {}">{}</p><h3>{}{} <span class="tag {}">{}</span>)"
        R"(</h3><p class="aside"><span>{}</span> <span>{}</span> <span>{}</span></p>)"
        R"(<ul class="findings">{}{}</ul>{}</article>)"
        "\n",
        run_standing(run), tally(run), run_badge(index, runs.size()), html_text(run.device.name),
        run.device.is_software() ? "software" : "", kind_of(run.device),
        html_text(driver_of(run.device)), html_text(run.started), html_text(runs[index].path),
        run_findings(run), findings_against_first(runs, index), warnings_html(run));
  }
  return R"(<div class="cards">)" + cards + "</div>\n";
}

}  // namespace vkbench::report
