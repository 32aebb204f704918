#include "report/terminal/result_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

#include "analysis/offload/offload.hpp"
#include "analysis/roofline/memory_curve.hpp"
#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/terminal/device_list.hpp"
#include "report/terminal/parts.hpp"
#include "report/terminal/profile_table.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using Align = Grid::Align;

/// The results that share a probe and a label, and what their columns have in common.
struct Group {
  std::span<const Result> results;
  std::span<const Verdict> verdicts;
  analysis::Ranking ranking;
  std::string item{};
  double item_scale = 1e6;
  std::string item_prefix = "M";
  bool timed = false;
  // These two columns give way if the table is too wide.
  bool shows_exact = true;
  bool shows_time_per_item = true;
};

std::string exact_text(const Result& result) {
  const Check check = result.check.value_or(Check{});
  return check.items ? fmt::format("{}/{}", check.exact_items.value_or(0), *check.items) : "";
}

Group describe_group(std::span<const Result> results, std::span<const Verdict> verdicts) {
  Group group{results, verdicts, analysis::Ranking(addresses_of(results))};
  double fastest = 0;
  for (const Result& result : results) {
    group.timed = group.timed || result.time;
    if (!result.throughput || !result.throughput->items_per_s) continue;
    group.item = result.throughput->item;
    fastest = std::max(fastest, *result.throughput->items_per_s);
  }
  if (fastest >= 1e11) {
    group.item_scale = fastest >= 1e13 ? 1e12 : 1e9;
    group.item_prefix = fastest >= 1e13 ? "T" : "G";
  }
  return group;
}

void add_check_cells(const Result& result, const Group& group, std::vector<Grid::Cell>& cells) {
  const Check check = result.check.value_or(Check{});
  cells.push_back({check.runs ? std::to_string(*check.runs) : ""});
  cells.push_back({group.shows_exact ? exact_text(result) : ""});
  cells.push_back({result.check && !group.timed ? std::to_string(check.differing_bytes) : ""});
  cells.push_back(
      {result.output_crc32 && !group.timed ? fmt::format("{:08x}", *result.output_crc32) : ""});
}

void add_time_cells(const Result& result, const Group& group, std::vector<Grid::Cell>& cells) {
  const Time& time = *result.time;
  const Throughput rate = result.throughput.value_or(Throughput{});
  const Summary& summary = time.summary;
  const double items = rate.items_per_s.value_or(0);
  cells.insert(cells.end(),
               {{format_duration(summary.median_ns), Style::bold},
                {interval_cell(summary)},
                {rank_text(group.ranking, result),
                 group.ranking.is_best(result) ? Style::good : Style::plain},
                {name_of(time.clock), Style::dim},
                {duration_cell(time.round_trip_median_ns)},
                {duration_cell(time.wait_idle_median_ns)},
                {items > 0 ? format_figure(items / group.item_scale) : ""},
                {items > 0 && group.item_prefix == "M" && group.shows_time_per_item
                     ? format_figure(1e9 / items)
                     : ""},
                {rate.bytes_per_s ? format_figure(*rate.bytes_per_s / 1e9) : ""},
                {rate.operations_per_s ? format_figure(*rate.operations_per_s / 1e9) : ""}});
}

std::string row_note(const Result& result, const Group& group) {
  std::vector<std::string> notes;
  if (!result.note.empty() && result.status != Status::skipped) notes.push_back(result.note);
  std::string ends;
  for (const Placement& placement : result.memory)
    ends += fmt::format("{}{} type {}", ends.empty() ? "" : " ", placement.name, placement.type);
  if (!ends.empty()) notes.push_back(ends);
  if (const std::optional<Time>& time = result.time) {
    if (!time->wait.empty() && time->clock == Clock::host) notes.push_back(time->wait);
    if (const auto speedup = analysis::speedup_over_scalar(result, group.results, group.verdicts))
      notes.push_back(format_figure(*speedup) + "x scalar");
    for (const Pass& pass : time->passes)
      notes.push_back(pass.name + ' ' + format_duration(pass.median_ns));
    if (result.roofline) notes.push_back(share_text(*result.roofline));
    if (time->batch > 1) notes.push_back(fmt::format("timed {} at a time", time->batch));
    if (time->submissions > 1) notes.push_back(fmt::format("in {} submissions", time->submissions));
  }
  return and_safety(fmt::to_string(fmt::join(notes, ", ")), result);
}

std::string row_details(const Result& result, const Palette& palette) {
  return failure_lines(result) + (result.safety ? findings_block(*result.safety, palette) : "") +
         counter_table(result, palette);
}

std::string group_heading(const Group& group, const Palette& palette) {
  const Result& first = group.results.front();
  std::string heading = palette.paint(
      printable(first.label.empty() ? first.probe : first.probe + ' ' + first.label), Style::bold);
  const Time* smallest = nullptr;
  for (const Result& result : group.results)
    if (result.time &&
        (smallest == nullptr || result.time->working_set_bytes < smallest->working_set_bytes))
      smallest = &*result.time;
  if (smallest != nullptr && smallest->working_set_bytes >= KiB)
    heading += palette.paint(
        fmt::format("  {} of data, {}", format_size(smallest->working_set_bytes),
                    smallest->cache == Cache::cold ? "evicted from cache before each sample"
                                                   : "warm: what fits in cache may be there"),
        Style::dim);
  return heading + '\n';
}

Grid group_grid(const Group& group, const Palette& palette) {
  Grid grid({{"variant", Align::left},
             {"verdict", Align::left},
             {"checks"},
             {"exact"},
             {"differing bytes"},
             {"crc32"},
             {"median"},
             {"±"},
             {"slower"},
             {"clock", Align::left},
             {"round trip"},
             {"wait-idle"},
             {group.item_prefix + group.item + "/s"},
             {"ns/" + group.item},
             {"GB/s"},
             {"Gop/s"}});
  for (const Result& result : group.results) {
    std::vector<Grid::Cell> cells{{result.variant}, {name_of(result.status), status_style(result)}};
    add_check_cells(result, group, cells);
    if (result.time) add_time_cells(result, group, cells);
    grid.add({std::move(cells), row_note(result, group), row_details(result, palette)});
  }
  return grid;
}

std::string group_table(Group group, const Palette& palette) {
  const auto too_wide = [&] { return group_grid(group, palette).width() > page_width; };
  const Result& first = group.results.front();
  const std::string exact = exact_text(first);
  const auto is_as_exact = [&](const Result& result) {
    return !result.check || exact_text(result) == exact;
  };
  group.shows_exact =
      exact.empty() || !std::ranges::all_of(group.results, is_as_exact) || !too_wide();
  group.shows_time_per_item = !too_wide();

  std::string table = group_heading(group, palette) + group_grid(group, palette).render(palette);
  if (group.shows_exact) return table;
  return table + palette.paint(wrap("  ", fmt::format("Each row has {} {}s exact.", exact,
                                                      first.check->item)),
                               Style::dim);
}

/// Explains the numbers that the rows' notes give.
std::string memory_legend(std::span<const Result> results, const Palette& palette) {
  std::map<std::uint32_t, std::string> lines;
  for (const Result& result : results)
    for (const Placement& placement : result.memory)
      lines[placement.type] = wrap("  ", memory_type_text(placement));
  std::string text;
  for (const auto& [type, line] : lines) text += line;
  return text.empty() ? "" : '\n' + palette.paint(text, Style::dim);
}

std::string summary_table(const Run& run, const Palette& palette) {
  std::string text;
  for (const Topic& topic : device_summary(run))
    for (const std::string& line : topic.lines)
      text += wrap(fmt::format("  {:12}", &line == &topic.lines.front() ? topic.name : ""), line);
  if (text.empty()) return text;
  return '\n' + palette.paint(wrap("", "Summary of " + device_line(run.device)), Style::bold) +
         text;
}

}  // namespace

Style status_style(const Result& result) {
  if (result.failed()) return Style::bad;
  return result.status == Status::ok ? Style::good : Style::caution;
}

std::string closing_line(const Run& run, const Palette& palette) {
  const bool failed = std::ranges::any_of(run.results, &Result::failed);
  return palette.paint(tally(run), failed ? Style::bad : Style::dim);
}

std::string failure_lines(const Result& result) {
  const bool has_findings = result.status == Status::unsafe && result.safety;
  std::string text = result.reason.empty() || has_findings ? "" : wrap("    ", result.reason);
  std::istringstream lines(result.check ? result.check->detail : "");
  for (std::string line; std::getline(lines, line);) text += "    " + printable(line) + '\n';
  return text;
}

std::string result_table(const Run& run, const Palette& palette) {
  if (run.program) return profile_table(run, run.results.size(), palette);
  std::string text = device_heading(run.device, palette);
  if (!run.searches.empty()) return text + search_tables(run, palette);
  auto probe_start = run.results.begin();
  for (auto first = run.results.begin(); first != run.results.end();) {
    // One table would be too wide for the images' columns as well.
    auto last = std::find_if_not(first, run.results.end(), [&](const Result& result) {
      return analysis::is_on_memory_curve(result) &&
             (result.role == CaseRole::image_ceiling) == (first->role == CaseRole::image_ceiling);
    });
    const auto curves = first == probe_start ? curve_table({first, last}, palette) : std::nullopt;
    if (curves)
      probe_start = last;
    else
      last = std::find_if(first, run.results.end(), [&](const Result& result) {
        return result.probe != first->probe || result.label != first->label;
      });
    text += '\n' +
            (curves ? *curves : group_table(describe_group({first, last}, run.verdicts), palette));
    if (last == run.results.end() || last->probe != first->probe) {
      text += memory_legend({probe_start, last}, palette);
      text += sweep_bars({probe_start, last}, palette);
      for (const Verdict& verdict : run.verdicts)
        if (verdict.probe == first->probe) text += '\n' + wrap("  ", verdict.text);
      probe_start = last;
    }
    first = last;
  }
  return text + summary_table(run, palette) + '\n' + closing_line(run, palette) + '\n';
}

std::string warning_lines(const Run& run, const Palette& palette) {
  std::string text;
  for (const std::string& warning : merged_warnings(run))
    text += palette.paint(wrap("warning: ", warning), Style::caution);
  return text;
}

}  // namespace vkbench::report
