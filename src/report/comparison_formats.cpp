#include "report/comparison_formats.hpp"

#include <fmt/format.h>

#include <map>

#include "base/names.hpp"
#include "report/answers/answer.hpp"
#include "report/exports/junit.hpp"
#include "report/file/writer.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "report/terminal/answer_text.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string devices_compared(const Comparison& comparison) {
  const std::string before = device_line(comparison.before.front().run.device);
  const std::string after = device_line(comparison.after.front().run.device);
  return before == after ? before : before + " against " + after;
}

std::string files_compared(const Comparison& comparison) {
  const auto files = [](analysis::Side side) {
    return file_and_label(side.front()) +
           (side.size() > 1 ? fmt::format(" and {} more", side.size() - 1) : "");
  };
  return fmt::format("old: {}; new: {}", files(comparison.before), files(comparison.after));
}

std::vector<std::string> comparison_remarks(const Comparison& comparison) {
  std::vector<std::string> remarks{files_compared(comparison)};
  std::ranges::move(change_remarks(comparison), std::back_inserter(remarks));
  for (const std::string& warning : comparison.warnings) remarks.push_back("warning: " + warning);
  return remarks;
}

std::string verdict_word(const ComparedCase& compared) {
  return name_of(compared.outcome) + std::string(compared.unverified ? ", unverified" : "");
}

std::string shaders_cell(const ComparedCase& compared) {
  return compared.shaders_changed.value_or(false) ? "changed" : "";
}

std::string comparison_table(const Comparison& comparison, const Palette& palette, Detail detail) {
  std::vector<Answer> answers = comparison_answers(comparison, detail);
  std::vector<std::string> remarks = comparison_remarks(comparison);
  remarks.insert(remarks.begin(), devices_compared(comparison));
  std::ranges::move(answers.front().notes, std::back_inserter(remarks));
  answers.front().notes = std::move(remarks);
  std::size_t listed = 0;
  for (const Answer& answer : answers) listed += answer.table.rows.size();
  return answer_text(answers.front(), palette) +
         answers_text(std::span(answers).subspan(1), palette, detail) +
         (listed < comparison.cases.size()
              ? '\n' + palette.paint("--details lists every case.\n", Style::dim)
              : "");
}

/// The cases that need a look come first, and the rest are folded away.
std::string comparison_markdown(const Comparison& comparison) {
  std::vector<std::vector<std::string>> shown;
  std::vector<std::vector<std::string>> folded;
  for (const ComparedCase& compared : comparison.cases)
    (compared.outcome == Outcome::same ? folded : shown)
        .push_back({compared.name, verdict_word(compared), duration_cell(compared.old_ns),
                    duration_cell(compared.new_ns), ratio_and_interval(compared),
                    shaders_cell(compared), compared.reason});
  const Answer whole = comparison_answers(comparison, Detail::summary).front();
  std::vector<std::string> remarks = whole.notes;
  if (!whole.to_paste.empty()) remarks.back() += ' ' + whole.to_paste;
  std::ranges::move(comparison_remarks(comparison), std::back_inserter(remarks));
  const auto table = [](const std::vector<std::vector<std::string>>& rows) {
    return markdown_table(
        {"Case", "Verdict", "Old:", "New:", "Time, new/old (95%)", "Shaders", "Why"}, rows);
  };
  std::string text = fmt::format(
      "### vkbench on {}\n\n**{}**\n{}\n{}", markdown_text(devices_compared(comparison)),
      markdown_text(comparison_summary(comparison)), markdown_list(remarks), table(shown));
  if (!folded.empty())
    text += fmt::format("\n<details><summary>{} same</summary>\n\n{}\n</details>\n", folded.size(),
                        table(folded));
  return text;
}

std::string case_details(const ComparedCase& compared) {
  std::vector<std::string> parts{
      compared.ratio ? "time, new/old: " + ratio_and_interval(compared) : "", compared.reason};
  if (compared.shaders_changed.value_or(false)) parts.emplace_back("its shaders changed");
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string comparison_junit(const Comparison& comparison) {
  using enum TestSuite::Test::State;
  TestSuite suite{.name = "vkbench compare on " + devices_compared(comparison),
                  .remarks = comparison_remarks(comparison)};
  for (const ComparedCase& compared : comparison.cases) {
    const std::string details = case_details(compared);
    const std::string message = verdict_word(compared) + (details.empty() ? "" : ": " + details);
    const bool decided = compared.outcome == Outcome::same || compared.outcome == Outcome::faster;
    suite.tests.push_back({compared.probe, compared.name,
                           comparison.rules.fails(compared.outcome) ? failure
                           : decided                                ? passed
                                                                    : skipped,
                           message, compared.new_ns.value_or(0) / 1e9});
  }
  if (!comparison.any_timed())
    suite.tests.push_back({"compare", "cases in common", failure, comparison_summary(comparison)});
  return junit_xml(suite);
}

}  // namespace

const char* meaning_of(Outcome outcome) {
  constexpr std::array meanings{"a wrong answer, undefined behaviour or an error",
                                "the time rose by more than the threshold and the noise",
                                "the answer is checked less strictly than before",
                                "other work is done under the same name",
                                "passed before, and now absent or skipped",
                                "too noisy to tell whether the time changed",
                                "the time fell by more than the threshold and the noise",
                                "any change in time is within the threshold",
                                "not timed on both sides"};
  static_assert(meanings.size() == names_of(Outcome{}).size());
  return meanings.at(static_cast<std::size_t>(outcome));
}

std::string comparison_summary(const Comparison& comparison) {
  std::map<Outcome, std::size_t> counts;
  for (const ComparedCase& compared : comparison.cases) ++counts[compared.outcome];
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [outcome, count] : counts)
    parts.push_back(fmt::format("{} {}", count, name_of(outcome)));
  if (parts.empty()) parts.emplace_back("no cases");
  return fmt::format("{}: {}, at a {}threshold of {:g}%{}",
                     comparison.passed() ? "Passed" : "Failed", fmt::join(parts, ", "),
                     comparison.rules.strict ? "strict " : "", 100 * comparison.rules.threshold,
                     comparison.any_timed() ? "" : "; " + comparison.why_untimed);
}

std::string ratio_and_interval(const ComparedCase& compared) {
  const std::optional<Ratio>& ratio = compared.ratio;
  if (!ratio) return "";
  const auto figure = [](double value) {
    return value >= 0.1 && value < 10 ? fmt::format("{:.2f}", value) : format_figure(value);
  };
  return fmt::format("{}x ({} to {})", figure(ratio->value), figure(ratio->low),
                     figure(ratio->high));
}

std::vector<std::string> change_remarks(const Comparison& comparison) {
  const auto count = [&](bool changed) {
    return std::ranges::count(comparison.cases, std::optional(changed),
                              &ComparedCase::shaders_changed);
  };
  std::vector<std::string> remarks;
  if (count(true) > 0)
    remarks.push_back(fmt::format("the shaders changed in {} of {} cases", count(true),
                                  count(true) + count(false)));
  else if (count(false) > 0)
    remarks.emplace_back("the shaders are the same on both sides");
  for (const analysis::Change& change : comparison.changes)
    remarks.push_back("changed " + change.text());
  return remarks;
}

std::vector<std::string> comparison_format_names() {
  return {"table", "json", "junit", "markdown"};
}

std::string render(const Comparison& comparison, const std::string& format, const Palette& palette,
                   Detail detail) {
  if (format == "json") return comparison_json(comparison);
  if (format == "junit") return valid_utf8(comparison_junit(comparison));
  if (format == "markdown") return valid_utf8(comparison_markdown(comparison));
  return comparison_table(comparison, palette, detail);
}

}  // namespace vkbench::report
