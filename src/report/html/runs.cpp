#include <fmt/format.h>

#include "report/comparison_formats.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "results/device_text.hpp"

namespace vkbench::report {
namespace {

std::string warnings_html(const Run& run) {
  const std::vector<std::string> warnings = merged_warnings(run);
  if (warnings.empty()) return "";
  std::string items;
  for (const std::string& warning : warnings) items += "<li>" + html_text(warning) + "</li>";
  return fmt::format(R"(<details class="warnings"><summary>{}</summary><ul>{}</ul></details>)",
                     counted(warnings.size(), "warning"), items);
}

}  // namespace

std::string run_list_html(std::span<const SavedRun> runs, Judgements judgements,
                          bool names_devices) {
  std::string items;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    const Answer tallied =
        runs.size() == 1 ? tally_answer(run) : Answer{tally(run), tally_style(run)};
    // Right answers are no good news in a run that failed its comparison.
    const bool is_muted = tallied.style == Style::good && judgements[index] &&
                          !judgements[index]->comparison.passed();
    items += fmt::format(
        R"(<li>{}<b class="tally {}">{}</b> {}<span class="tag {}">{}</span> )"
        R"(<span class="aside"><span>{}</span> <span>{}</span> <span>{}</span></span>{}</li>)"
        "\n",
        run_badge(index, runs.size()), style_class(is_muted ? Style::plain : tallied.style),
        html_text(tallied.headline), names_devices ? html_text(run.device.name) + ' ' : "",
        run.device.is_software() ? "software" : "", kind_of(run.device),
        html_text(driver_of(run.device)), html_text(start_text(runs[index])),
        html_text(file_and_label(runs[index])), warnings_html(run));
  }
  return R"(<ul class="runs">)" + items + "</ul>\n";
}

std::string run_answers_html(const Run& run) {
  std::vector<Answer> answers = failure_answers(run.results);
  std::ranges::move(answers_of(run, run.results, Detail::summary), std::back_inserter(answers));
  return answers_html(answers);
}

std::string judgement_html(const Judgement& judgement, std::size_t run) {
  const Comparison& comparison = judgement.comparison;
  std::vector<Answer> answers = comparison_answers(comparison, Detail::summary);
  Answer& whole = answers.front();
  whole.headline = fmt::format("{} against {}. {}", run_letter(run),
                               run_letter(judgement.earlier_run), whole.headline);
  std::vector<std::string> notes = change_remarks(comparison);
  notes.insert(notes.begin(),
               fmt::format("{0} is the old run and {1} the new. Above 1x, {1} is the slower.",
                           run_letter(judgement.earlier_run), run_letter(run)));
  whole.notes.insert(whole.notes.begin(), notes.begin(), notes.end());
  return answers_html(answers);
}

std::string devices_html(std::span<const SavedRun> runs) {
  std::vector<std::string> headings;
  headings.reserve(runs.size());
  for (std::size_t run = 0; run < runs.size(); ++run)
    headings.push_back(run_letter(run) + ": " + runs[run].run.device.name);
  const Answer answer = side_by_side_answer(runs, headings);
  return answer.table.rows.empty() ? "" : answers_html({&answer, 1});
}

}  // namespace vkbench::report
