#include "report/terminal/result_table.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "analysis/roofline/memory_curve.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "report/summary.hpp"
#include "report/terminal/answer_text.hpp"
#include "report/terminal/device_list.hpp"
#include "report/terminal/parts.hpp"
#include "report/terminal/profile_table.hpp"

namespace vkbench::report {
namespace {

/// Explains the numbers that the rows' notes give.
std::string memory_legend(std::span<const Result> results, const Palette& palette) {
  std::map<std::uint32_t, std::string> lines;
  for (const Result& result : results)
    for (const Placement& placement : result.memory)
      lines[placement.type] = wrap("    ", memory_type_text(placement));
  std::string text;
  for (const auto& [type, line] : lines) text += line;
  return palette.paint(text, Style::dim);
}

/// Every row of one probe.
std::string probe_tables(std::span<const Result> results, const Run& run, const Palette& palette,
                         Detail detail) {
  std::string text;
  auto rest = results;
  // One table would be too wide for the images' columns as well.
  for (const bool of_images : {false, true}) {
    const auto end = std::ranges::find_if_not(rest, [&](const Result& result) {
      return analysis::is_on_memory_curve(result) &&
             (result.role == CaseRole::image_ceiling) == of_images;
    });
    if (const std::optional<std::string> curves = curve_table({rest.begin(), end}, palette)) {
      text += '\n' + *curves;
      rest = {end, rest.end()};
    }
  }
  for (auto first = rest.begin(); first != rest.end();) {
    const auto last = std::find_if(
        first, rest.end(), [&](const Result& result) { return result.label != first->label; });
    text += '\n' + case_table({first, last}, run.verdicts, palette, detail);
    first = last;
  }
  return text + memory_legend(rest, palette) + sweep_bars(rest, palette);
}

/// The rows of a run of one benchmark. A summary leaves out ceilings that only serve its shares.
std::string benchmark_tables(const Run& run, const Palette& palette, Detail detail) {
  const bool shows_all =
      detail == Detail::full || std::ranges::all_of(run.results, analysis::is_ceiling);
  std::string text;
  for (const std::span<const Result> results : results_by_probe(run.results))
    if (shows_all || !analysis::is_ceiling(results.front()) ||
        std::ranges::any_of(results, &Result::failed))
      text += probe_tables(results, run, palette, detail);
  return text;
}

std::string closing_line(std::string_view words, const Palette& palette) {
  return words.empty() ? "" : '\n' + palette.paint(wrap("", words), Style::dim);
}

/// Defines the `±` and `slower` columns, if any table has them.
std::string column_legend(const Run& run) {
  if (std::ranges::none_of(run.results, [](const Result& row) { return row.time.has_value(); }))
    return "";
  const auto tables = group_by(addresses_of(run.results),
                               [](const Result* row) { return std::pair(row->probe, row->label); });
  return std::ranges::all_of(tables, [](auto& rows) { return analysis::Rivalry(rows).empty(); })
             ? "± is the median's 95% interval. "
             : "± is the median's 95% interval, and `slower` a row's time over its best rival's. ";
}

std::string benchmark_text(const Run& run, const Palette& palette, Detail detail) {
  const std::string tables = benchmark_tables(run, palette, detail);
  const bool has_more =
      detail == Detail::summary && tables != benchmark_tables(run, palette, Detail::full);
  return answers_text(answers_of(run, run.results, detail), palette, detail) + tables +
         closing_line(column_legend(run) + (has_more ? "--details shows more." : ""), palette);
}

std::string survey_text(const Run& run, const Palette& palette, Detail detail) {
  std::string text = answers_text(failure_answers(run.results), palette);
  if (detail == Detail::summary)
    return text + answers_text(answers_of(run, run.results, detail), palette) +
           closing_line(std::ranges::count(run.results, Status::skipped, &Result::status) > 0
                            ? "--details gives every row, and says why any was skipped."
                            : "--details gives every row.",
                        palette);
  for (const std::span<const Result> results : results_by_probe(run.results))
    text += probe_tables(results, run, palette, detail) +
            answers_text(answers_of(run, results, detail), palette, detail);
  return text + closing_line(column_legend(run), palette);
}

}  // namespace

std::string result_table(const Run& run, const Palette& palette, Detail detail) {
  if (run.program) return profile_table(run, run.results.size(), palette);
  const std::string heading = device_heading(run.device, palette);
  if (!run.searches.empty())
    return heading + answers_text(answers_of(run, run.results, detail), palette, detail) +
           search_tables(run, palette, detail);
  return heading + answer_text(tally_answer(run), palette) +
         (is_survey(run.results) ? survey_text : benchmark_text)(run, palette, detail);
}

std::string warning_lines(const Run& run, const Palette& palette) {
  std::string text;
  for (const std::string& warning : merged_warnings(run))
    text += palette.paint(wrap("warning: ", warning), Style::caution);
  return text;
}

}  // namespace vkbench::report
