#include "report/comparison_formats.hpp"

#include <fmt/format.h>

#include <map>

#include "base/names.hpp"
#include "report/exports/junit.hpp"
#include "report/file/writer.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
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
  if (std::string line = shaders_line(comparison); !line.empty())
    remarks.push_back(std::move(line));
  for (const analysis::Change& change : comparison.changes)
    remarks.push_back("changed " + change.text());
  for (const std::string& warning : comparison.warnings) remarks.push_back("warning: " + warning);
  return remarks;
}

std::string verdict_word(const ComparedCase& compared) {
  return name_of(compared.outcome) + std::string(compared.unverified ? ", unverified" : "");
}

std::string shaders_cell(const ComparedCase& compared) {
  return compared.shaders_changed.value_or(false) ? "changed" : "";
}

/// Says which case to look at first, and how to accept a change that was meant.
std::vector<std::string> closing_advice(const Comparison& comparison) {
  std::vector<std::string> lines;
  const std::vector<ComparedCase>& cases = comparison.cases;
  if (comparison.any_fails() && cases.size() > 1)
    lines.push_back(fmt::format("The worst is {}, which is {}.", cases.front().name,
                                name_of(cases.front().outcome)));
  if (const auto found = std::ranges::find(cases, true, &ComparedCase::acceptable);
      found != cases.end())
    lines.push_back(
        fmt::format("To accept a change that was made on purpose, name its case: --accept {}",
                    shell_word(found->name)));
  return lines;
}

Style outcome_style(Outcome outcome, const analysis::GateRules& rules) {
  if (rules.fails(outcome)) return Style::bad;
  if (outcome == Outcome::inconclusive) return Style::caution;
  return outcome == Outcome::faster ? Style::good : Style::plain;
}

std::string comparison_table(const Comparison& comparison, const Palette& palette) {
  std::string text = palette.paint(wrap("", devices_compared(comparison)), Style::bold);
  for (const std::string& remark : comparison_remarks(comparison)) text += wrap("", remark);

  // Many cases share a reason, so each is given once, below the table.
  std::map<std::string, std::size_t> numbers;
  std::string footnotes;
  constexpr auto left = Grid::Align::left;
  Grid grid({{"case", left},
             {"old"},
             {"new"},
             {"new/old (95%)", left},
             {"verdict", left},
             {"shaders", left}});
  for (const ComparedCase& compared : comparison.cases) {
    std::string verdict = verdict_word(compared);
    if (!compared.reason.empty()) {
      const auto [entry, added] = numbers.emplace(compared.reason, numbers.size() + 1);
      verdict += fmt::format(" [{}]", entry->second);
      if (added) footnotes += wrap(fmt::format("  [{}] ", entry->second), compared.reason);
    }
    grid.add({{{compared.name},
               {duration_cell(compared.old_ns)},
               {duration_cell(compared.new_ns)},
               {ratio_and_interval(compared)},
               {verdict, outcome_style(compared.outcome, comparison.rules)},
               {shaders_cell(compared)}}});
  }
  std::string advice;
  for (const std::string& line : closing_advice(comparison)) advice += wrap("", line);
  return fmt::format("{}\n{}\n{}{}{}", text, grid.render(palette),
                     footnotes.empty() ? "" : footnotes + '\n', advice,
                     palette.paint(wrap("", comparison_summary(comparison)),
                                   comparison.passed() ? Style::good : Style::bad));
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
  std::vector<std::string> remarks = closing_advice(comparison);
  std::ranges::move(comparison_remarks(comparison), std::back_inserter(remarks));
  const auto table = [](const std::vector<std::vector<std::string>>& rows) {
    return markdown_table({"Case", "Verdict", "Old:", "New:", "New/old (95%)", "Shaders", "Why"},
                          rows);
  };
  std::string text = fmt::format(
      "### vkbench on {}\n\n**{}**\n{}\n{}", markdown_text(devices_compared(comparison)),
      markdown_text(comparison_summary(comparison)), markdown_list(remarks), table(shown));
  if (!folded.empty())
    text += fmt::format("\n<details><summary>{} same</summary>\n\n{}\n</details>\n", folded.size(),
                        table(folded));
  return text;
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

std::string case_details(const ComparedCase& compared) {
  std::vector<std::string> parts{ratio_and_interval(compared), compared.reason};
  if (compared.shaders_changed.value_or(false)) parts.emplace_back("its shaders changed");
  std::erase(parts, "");
  return fmt::to_string(fmt::join(parts, "; "));
}

std::string shaders_line(const Comparison& comparison) {
  const auto count = [&](bool changed) {
    return std::ranges::count(comparison.cases, std::optional(changed),
                              &ComparedCase::shaders_changed);
  };
  if (count(true) > 0)
    return fmt::format("the shaders changed in {} of {} cases", count(true),
                       count(true) + count(false));
  return count(false) > 0 ? "the shaders are the same on both sides" : "";
}

std::vector<std::string> comparison_format_names() {
  return {"table", "json", "junit", "markdown"};
}

std::string render(const Comparison& comparison, const std::string& format,
                   const Palette& palette) {
  if (format == "json") return comparison_json(comparison);
  if (format == "junit") return valid_utf8(comparison_junit(comparison));
  if (format == "markdown") return valid_utf8(comparison_markdown(comparison));
  return comparison_table(comparison, palette);
}

}  // namespace vkbench::report
