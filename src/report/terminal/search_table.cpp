#include <fmt/format.h>

#include "analysis/ranking/shortlist.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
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
std::string shortlist_table(const Search& search, const Run& run, const Palette& palette) {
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
  std::vector<Grid::Column> columns;
  for (const CaseAxis& setting : settings) columns.push_back({setting.name});
  columns.insert(columns.end(), {{"checks"}, {"median"}, {"±"}, {"rate"}, {"", Grid::Align::left}});
  Grid grid(std::move(columns));
  for (const Result* result : shortlist) {
    std::vector<Grid::Cell> cells;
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
    grid.add({std::move(cells), "", counter_table(*result, palette)});
  }
  return fmt::format(
      "\n{}{}\n{}",
      palette.paint(printable(shortlist.front()->probe + ' ' + search.label), Style::bold),
      palette.paint("  the shortlist, measured afresh", Style::dim), grid.render(palette));
}

std::string compromise_table(const Compromise& compromise, const Run& run, const Palette& palette) {
  Grid grid({{"size", Grid::Align::left},
             {"median"},
             {"loses"},
             {"the size's own best", Grid::Align::left}});
  for (const auto& [label, slowdown] : compromise.sizes) {
    const auto search = std::ranges::find(run.searches, label, &Search::label);
    if (search == run.searches.end()) continue;
    const bool is_tie = std::ranges::count(search->ties, compromise.variant) > 0;
    const std::string best = search->winner == compromise.variant
                                 ? "this one"
                                 : search->winner + (is_tie ? ", in a tie" : "");
    for (const Result* result : analysis::shortlist_of(*search, run))
      if (result->variant == compromise.variant && result->time)
        grid.add({{{label},
                   {format_duration(result->time->summary.median_ns), Style::bold},
                   {fmt::format("{:.1f}%", 100 * (slowdown - 1))},
                   {best}}});
  }
  return fmt::format("\n{}  {}\n{}", palette.paint("best across sizes", Style::bold),
                     palette.paint(printable(compromise.variant), Style::good),
                     grid.render(palette));
}

std::string pasted_lines(const std::string& heading, std::span<const std::string> lines,
                         const Palette& palette) {
  if (lines.empty()) return "";
  std::string text = '\n' + palette.paint(printable(heading), Style::dim) + '\n';
  for (const std::string& line : lines) text += printable(line) + '\n';
  return text;
}

}  // namespace

std::string search_tables(const Run& run, const Palette& palette) {
  std::string text;
  for (const Search& search : run.searches) text += shortlist_table(search, run, palette);
  if (run.compromise) text += compromise_table(*run.compromise, run, palette);
  for (const Search& search : run.searches)
    for (const Result* result : analysis::shortlist_of(search, run))
      if (const std::string caveats = check_caveats(*result);
          result->variant == search.winner && !caveats.empty())
        text += palette.paint(wrap("  ", fmt::format("The best for {}: {}", search.label, caveats)),
                              Style::dim);
  for (const Verdict& verdict : run.verdicts) text += '\n' + wrap("  ", verdict.text);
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
