#include <fmt/format.h>

#include "analysis/ranking/shortlist.hpp"
#include "report/summary.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string placing_of(const Result& candidate, const Search& search) {
  std::vector<std::string_view> words;
  if (candidate.variant == search.winner) words.emplace_back("best");
  if (std::ranges::count(search.ties, candidate.variant) > 0) words.emplace_back("tie");
  if (candidate.variant == search.first)
    words.emplace_back(search.built_in ? "default" : "first listed");
  if (candidate.status == Status::unverified) words.emplace_back("unverified");
  return fmt::to_string(fmt::join(words, ", "));
}

/// The table has a column for each setting, since a variant's whole name can fill a line.
std::string shortlist_table(const Search& search, const Run& run, const Palette& palette,
                            Detail detail) {
  std::vector<const Result*> shortlist = analysis::shortlist_of(search, run);
  std::erase_if(shortlist, [](const Result* result) { return !result->time; });
  if (shortlist.empty()) return "";
  if (!search.winner.empty())
    std::ranges::stable_sort(shortlist, {}, [&](const Result* result) {
      return std::pair(result->variant != search.winner, result->time->summary.median_ns);
    });
  const analysis::RateField rate = analysis::telling_rate(shortlist);
  CaseAxes settings;  // A built-in kernel's default has none
  for (const Result* result : shortlist)
    if (settings.empty()) settings = axes_of_kind(result->axes, CaseAxis::Kind::setting);
  Table table;
  for (const CaseAxis& setting : settings) table.columns.push_back({setting.name});
  table.columns.insert(table.columns.end(), {{"checks", Align::right, 3},
                                             {"median"},
                                             {"±", Align::right, 2},
                                             {"speed", Align::right, 1},
                                             {"", Align::left}});
  for (const Result* result : shortlist) {
    std::vector<Cell> cells;
    for (const CaseAxis& setting : axes_of_kind(result->axes, CaseAxis::Kind::setting))
      cells.push_back({exact_value(setting.value)});
    cells.resize(settings.size());
    const Summary& summary = result->time->summary;
    const std::optional<Rate> speed = rate_of(*result, rate);
    cells.insert(
        cells.end(),
        {{result->check && result->check->runs ? std::to_string(*result->check->runs) : ""},
         {format_duration(summary.median_ns), Style::bold},
         {interval_cell(summary)},
         {speed ? format_rate(*speed) : ""},
         {placing_of(*result, search),
          result->variant == search.winner ? Style::good : Style::plain}});
    table.rows.push_back({std::move(cells), {}, counter_table(*result, palette)});
  }
  return fmt::format(
      "\n{}{}\n{}",
      palette.paint(printable(shortlist.front()->probe + ' ' + search.label), Style::bold),
      palette.paint("  the shortlist, measured afresh", Style::dim),
      grid_text(table, palette, detail));
}

std::string pasted_lines(const std::string& heading, std::span<const std::string> lines,
                         const Palette& palette) {
  if (lines.empty()) return "";
  std::string text = '\n' + palette.paint(printable(heading), Style::dim) + '\n';
  for (const std::string& line : lines) text += printable(line) + '\n';
  return text;
}

}  // namespace

std::string search_tables(const Run& run, const Palette& palette, Detail detail) {
  std::string text;
  for (const Search& search : run.searches) text += shortlist_table(search, run, palette, detail);
  for (const Search& search : run.searches)
    text += pasted_lines(
        fmt::format("# For {}, {}:", search.label,
                    search.built_in ? "this runs the best" : "put these in place of the lists"),
        search.lines, palette);
  if (run.compromise)
    text += pasted_lines("# For all sizes at once, put these in place of the lists:",
                         run.compromise->lines, palette);
  return text;
}

}  // namespace vkbench::report
