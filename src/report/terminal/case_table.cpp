#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "analysis/offload/offload.hpp"
#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// The order in which columns are kept where room is short.
enum Need : std::uint8_t {
  always,
  interval,
  round_trip,
  items,
  checks,
  second_rate,
  exact,
  over_scalar,
  clock,
  time_per_item
};

bool is_timed(const Result& result) { return result.time.has_value(); }

std::string exact_text(const Result& result) {
  const Check check = result.check.value_or(Check{});
  return check.items ? fmt::format("{}/{}", check.exact_items.value_or(0), *check.items) : "";
}

std::vector<Column> columns_for(std::span<const Result> results) {
  const analysis::RateField telling = analysis::telling_rate(addresses_of(results));
  const auto need_of = [&](analysis::RateField rate, Need otherwise) {
    return rate == telling ? always : otherwise;
  };
  std::string item;
  for (const Result& result : results)
    if (result.throughput && result.throughput->items_per_s) item = result.throughput->item;
  const bool all_exact =
      std::ranges::none_of(results, &Result::failed) && std::ranges::any_of(results, is_timed);
  return {{"variant", Align::left},
          {"verdict", Align::left},
          {"checks", Align::right, checks},
          {"exact", Align::right, all_exact ? exact : always},
          {"differing bytes"},
          {"crc32", Align::right, interval},
          {"median"},
          {"±", Align::right, interval},
          {"slower"},
          {"speed/scalar", Align::right, over_scalar},
          {"clock", Align::left, clock},
          {"round trip", Align::right, round_trip},
          {"wait-idle", Align::right, items},
          {item + "/s", Align::right, need_of(&Throughput::items_per_s, items)},
          {"ns/" + item, Align::right, time_per_item},
          {"bandwidth", Align::right, need_of(&Throughput::bytes_per_s, second_rate)},
          {"arithmetic", Align::right, need_of(&Throughput::operations_per_s, second_rate)},
          {"of the limit", Align::left}};
}

void add_check_cells(const Result& result, bool any_timed, std::vector<Cell>& cells) {
  const Check check = result.check.value_or(Check{});
  cells.insert(
      cells.end(),
      {{check.runs ? std::to_string(*check.runs) : ""},
       {exact_text(result)},
       {result.check && !any_timed ? std::to_string(check.differing_bytes) : ""},
       {result.output_crc32 && !any_timed ? fmt::format("{:08x}", *result.output_crc32) : ""}});
}

void add_time_cells(const Result& result, const analysis::Rivalry& rivalry,
                    std::optional<double> speedup, std::vector<Cell>& cells) {
  const Time& time = *result.time;
  const auto rate_cell = [&](analysis::RateField field) {
    const std::optional<Rate> rate = rate_of(result, field);
    return Cell{rate ? format_rate(*rate) : ""};
  };
  const std::optional<double> per_second = analysis::speed_of(result, &Throughput::items_per_s);
  cells.insert(cells.end(),
               {{format_duration(time.summary.median_ns), Style::bold},
                {interval_cell(time.summary)},
                {rank_text(rivalry, result), rivalry.is_best(result) ? Style::good : Style::plain},
                {speedup ? format_figure(*speedup) + 'x' : ""},
                {name_of(time.clock), Style::dim},
                {duration_cell(time.round_trip_median_ns)},
                {duration_cell(time.wait_idle_median_ns)},
                {per_second ? format_count(*per_second) : ""},
                {per_second ? format_figure(1e9 / *per_second) : ""},
                rate_cell(&Throughput::bytes_per_s),
                rate_cell(&Throughput::operations_per_s),
                {result.roofline ? fmt::format("{:>3} {}", percent_text(result.roofline->share),
                                               name_of(result.roofline->bound))
                                 : ""}});
}

std::vector<std::string> row_notes(const Result& result) {
  if (result.status == Status::skipped) return {result.reason};
  std::vector<std::string> notes{result.note};
  std::string ends;
  for (const Placement& placement : result.memory)
    ends += fmt::format("{}{} type {}", ends.empty() ? "" : " ", placement.name, placement.type);
  notes.push_back(ends);
  if (const std::optional<Time>& time = result.time) {
    if (time->clock == Clock::host && time->wait != result.variant) notes.push_back(time->wait);
    for (const Pass& pass : time->passes)
      notes.push_back(pass.name + ' ' + format_duration(pass.median_ns));
    if (time->batch > 1) notes.push_back(fmt::format("timed {} at a time", time->batch));
    if (time->submissions > 1) notes.push_back(fmt::format("in {} submissions", time->submissions));
  }
  notes.push_back(check_caveats(result));
  if (result.passed()) notes.push_back(result.reason);
  return notes;
}

std::string row_block(const Result& result, const Palette& palette) {
  return (result.failed() ? failure_lines(result) : "") +
         (result.safety ? findings_block(*result.safety, palette) : "") +
         counter_table(result, palette);
}

std::string heading_of(std::span<const Result> results, const Palette& palette) {
  const Result& first = results.front();
  const std::string name =
      printable(first.label.empty() ? first.probe : first.probe + ' ' + first.label);
  const Time* smallest = nullptr;
  for (const Result& result : results)
    if (result.time &&
        (smallest == nullptr || result.time->working_set_bytes < smallest->working_set_bytes))
      smallest = &*result.time;
  const std::string data =
      smallest == nullptr || smallest->working_set_bytes < KiB
          ? ""
          : fmt::format("  {} of data, {} caches", format_size(smallest->working_set_bytes),
                        name_of(smallest->cache));
  return palette.paint(name, Style::bold) + palette.paint(data, Style::dim) + '\n';
}

}  // namespace

Style status_style(const Result& result) {
  if (result.failed()) return Style::bad;
  return result.status == Status::ok ? Style::good : Style::caution;
}

std::string failure_lines(const Result& result) {
  const bool has_findings = result.status == Status::unsafe && result.safety;
  std::string text = result.reason.empty() || has_findings ? "" : wrap("    ", result.reason);
  std::istringstream lines(result.check ? result.check->detail : "");
  for (std::string line; std::getline(lines, line);)
    text +=
        display_width(line) + 4 > page_width ? wrap("    ", line) : "    " + printable(line) + '\n';
  return text;
}

std::string case_table(std::span<const Result> results, std::span<const Verdict> verdicts,
                       const Palette& palette, Detail detail) {
  const analysis::Rivalry rivalry(addresses_of(results));
  const bool any_timed = std::ranges::any_of(results, is_timed);
  Table table{columns_for(results)};
  Processor last = results.front().on;
  for (const Result& result : results) {
    Row row{{{result.variant}, {name_of(result.status), status_style(result)}},
            row_notes(result),
            row_block(result, palette)};
    if (std::exchange(last, result.on) != result.on)
      row.section = result.on == Processor::cpu ? "on the CPU:" : "on the GPU:";
    add_check_cells(result, any_timed, row.cells);
    if (result.time)
      add_time_cells(result, rivalry, analysis::speedup_over_scalar(result, results, verdicts),
                     row.cells);
    table.rows.push_back(std::move(row));
  }
  return heading_of(results, palette) + grid_text(table, palette, detail);
}

}  // namespace vkbench::report
