#include <fmt/core.h>

#include "base/names.hpp"
#include "report/comparison_formats.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "results/device_text.hpp"

namespace vkbench::report {
namespace {

std::string run_findings(const Run& run) {
  std::string items;
  for (const Result& result : run.results)
    if (result.failed() || (result.status == Status::unverified && !run.program))
      items += finding_html(name_of(result.status), result.name, result.reason);
  for (const Verdict& verdict : run.verdicts)
    items +=
        fmt::format("<li><b>{}</b> {}</li>", html_text(verdict.probe), html_text(verdict.text));
  return items;
}

std::string summary_html(const Run& run) {
  std::string items;
  for (const Topic& topic : device_summary(run)) {
    items += fmt::format("<dt>{}</dt>", topic.name);
    for (const std::string& line : topic.lines)
      items += fmt::format("<dd>{}</dd>", html_text(line));
  }
  return items.empty() ? "" : R"(<dl class="summary">)" + items + "</dl>";
}

std::string judgement_card(const Judgement& judgement, std::size_t run) {
  const Comparison& comparison = judgement.comparison;
  std::string items;
  for (const ComparedCase& compared : comparison.cases) {
    if (!comparison.rules.fails(compared.outcome) && compared.outcome != Outcome::faster) continue;
    items += finding_html(name_of(compared.outcome), compared.name, case_details(compared));
  }
  if (const std::string line = shaders_line(comparison); !line.empty())
    items += finding_html("code", "", line);
  for (const analysis::Change& change : comparison.changes)
    items += finding_html("set-up", "", change.text());
  return fmt::format(R"(<article class="card"><p class="tally {}">{} {} against {}</p><p>{}</p>)"
                     R"(<ul class="findings">{}</ul></article>)"
                     "\n",
                     comparison.passed() ? "ok" : "error", run_letter(run),
                     comparison.passed() ? "passes" : "fails", run_letter(judgement.earlier_run),
                     html_text(comparison_summary(comparison)), items);
}

std::string warnings_html(const Run& run) {
  const std::vector<std::string> warnings = merged_warnings(run);
  if (warnings.empty()) return "";
  std::string items;
  for (const std::string& warning : warnings) items += "<li>" + html_text(warning) + "</li>";
  return fmt::format(R"(<details class="warnings"><summary>{}</summary><ul>{}</ul></details>)",
                     counted(warnings.size(), "warning"), items);
}

std::string_view tally_class(const Run& run) {
  const auto any = [&](Status status) {
    return std::ranges::count(run.results, status, &Result::status) > 0;
  };
  if (std::ranges::any_of(run.results, &Result::failed) || run.validation_errors > 0)
    return "error";
  return any(Status::ok) && !any(Status::unverified) && !run.interrupted ? "ok" : "unverified";
}

}  // namespace

std::string verdicts_html(std::span<const SavedRun> runs, Judgements judgements) {
  std::string judged;
  std::string cards;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    const std::optional<Judgement>& judgement = judgements[index];
    if (judgement) judged += judgement_card(*judgement, index);
    // Right answers are no good news in a run that failed the comparison.
    const std::string_view css_class = tally_class(run);
    const bool muted = css_class == "ok" && judgement && !judgement->comparison.passed();
    cards += fmt::format(
        R"(<article class="card"><p class="tally {}">{}</p><h3>{}{} <span class="tag {}">{}</span>)"
        R"(</h3><p class="aside"><span>{}</span> <span>{}</span> <span>{}</span></p>)"
        R"({}<ul class="findings">{}</ul>{}</article>)"
        "\n",
        muted ? "" : css_class, tally(run), run_badge(index, runs.size()),
        html_text(run.device.name), run.device.is_software() ? "software" : "", kind_of(run.device),
        html_text(driver_of(run.device)), html_text(start_text(runs[index])),
        html_text(file_and_label(runs[index])), summary_html(run), run_findings(run),
        warnings_html(run));
  }
  const auto grid = [](const std::string& some) {
    return some.empty() ? "" : R"(<div class="cards">)" + some + "</div>\n";
  };
  return grid(judged) + grid(cards);
}

}  // namespace vkbench::report
