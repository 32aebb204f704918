#include <fmt/format.h>

#include "base/names.hpp"
#include "report/answers/answer.hpp"
#include "report/exports/exports.hpp"
#include "report/exports/junit.hpp"
#include "report/markup.hpp"
#include "report/profile_text.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/text.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using CsvRow = std::vector<std::pair<std::string_view, std::string>>;

CsvRow csv_row(const Run& run, const Result& result) {
  const Time untimed;
  const Time& time = result.time ? *result.time : untimed;
  const Summary& summary = time.summary;
  const Throughput rates = result.throughput.value_or(Throughput{});
  const auto figure = [&](std::optional<double> value) {
    return result.time && value ? fmt::to_string(*value) : "";
  };
  const auto sampled = [&](double value) { return summary.count > 0 ? figure(value) : ""; };
  const auto hex = [](std::optional<std::uint32_t> value) {
    return value ? fmt::format("{:08x}", *value) : "";
  };
  return {{"name", result.name},
          {"probe", result.probe},
          {"label", result.label},
          {"variant", result.variant},
          {"on", name_of(result.on)},
          {"status", name_of(result.status)},
          {"clock", result.time ? name_of(time.clock) : ""},
          {"median_ns", figure(summary.median_ns)},
          {"interval_low_ns", sampled(summary.interval_low_ns)},
          {"interval_high_ns", sampled(summary.interval_high_ns)},
          {"min_ns", sampled(summary.min_ns)},
          {"p5_ns", sampled(summary.p5_ns)},
          {"p95_ns", sampled(summary.p95_ns)},
          {"p99_ns", sampled(summary.p99_ns)},
          {"samples", summary.count > 0 ? std::to_string(summary.count) : ""},
          {"round_trip_median_ns", figure(time.round_trip_median_ns)},
          {"bytes_per_s", figure(rates.bytes_per_s)},
          {"items_per_s", figure(rates.items_per_s)},
          {"item", rates.item},
          {"operations_per_s", figure(rates.operations_per_s)},
          {"output_crc32", hex(result.output_crc32)},
          {"reason", result.reason},
          {"warnings", fmt::to_string(fmt::join(result.warnings, "; "))},
          {"device", run.device.name},
          {"device_kind", kind_of(run.device)},
          {"driver", driver_of(run.device)},
          {"started", run.started},
          {"run_label", run.label},
          {"shader_hash", hex(result.shader_hash)},
          {"memory", memory_text(result)},
          {"safety", check_caveats(result)},
          {"calls", result.profile ? std::to_string(result.profile->calls) : ""},
          {"total_ns", result.profile ? figure(result.profile->total_ns) : ""}};
}

std::string csv_line(const CsvRow& row, auto part) {
  std::string line;
  for (const auto& cell : row) line += csv_field(cell.*part) + ',';
  line.back() = '\n';
  return line;
}

std::vector<std::string> markdown_row(const Result& result) {
  const std::optional<Time>& time = result.time;
  return {
      result.name,
      name_of(result.status),
      time ? format_duration(time->summary.median_ns) : "",
      time ? interval_cell(time->summary) : "",
      time ? name_of(time->clock) : "",
      fmt::to_string(fmt::join(rate_texts(result), ", ")),
      and_safety(and_memory(result.reason.empty() ? result.note : result.reason, result), result)};
}

/// Markdown draws no bars, and has one line of headings.
std::string answer_markdown(const Answer& answer) {
  std::vector<std::string> items;
  items.reserve(answer.facts.size());
  for (const Fact& fact : answer.facts) items.push_back(fact.name + ": " + fact.value);
  std::vector<std::string> headings;
  headings.reserve(answer.table.columns.size());
  for (const Column& column : answer.table.columns)
    headings.push_back(
        markdown_text((column.group.empty() ? "" : column.group + ", ") + column.heading) +
        (column.align == Align::right ? ":" : ""));
  std::vector<std::vector<std::string>> rows;
  for (const Row& row : answer.table.rows) {
    std::vector<std::string>& cells = rows.emplace_back(headings.size());
    for (std::size_t column = 0; column < cells.size(); ++column)
      cells[column] = row.cell(column).text;
  }
  for (const auto& [names, note] : answer.table.footnotes())
    items.push_back(names.empty() ? note : fmt::format("{}: {}", names, note));
  items.insert(items.end(), answer.notes.begin(), answer.notes.end());
  return fmt::format("{0}{1}{0}\n{2}{3}{4}\n", answer.style == Style::plain ? "" : "**",
                     markdown_text(answer.headline), rows.empty() ? "" : "\n",
                     markdown_table({headings.begin(), headings.end()}, rows),
                     markdown_list(items));
}

/// What a profiled program did, and the warnings.
std::vector<std::string> closing_remarks(const Run& run) {
  std::vector<std::string> remarks;
  if (run.program) remarks.push_back(program_summary(*run.program));
  for (const std::string& warning : merged_warnings(run)) remarks.push_back("Warning: " + warning);
  return remarks;
}

}  // namespace

std::string result_csv(const Run& run) { return csv_heading() + csv_rows(run); }

std::string csv_heading() { return csv_line(csv_row({}, {}), &CsvRow::value_type::first); }

std::string csv_rows(const Run& run) {
  std::string text;
  for (const Result& result : run.results)
    text += csv_line(csv_row(run, result), &CsvRow::value_type::second);
  return text;
}

std::string result_markdown(const Run& run) {
  std::vector<std::vector<std::string>> rows;
  std::ranges::transform(run.results, std::back_inserter(rows), markdown_row);
  const std::string driver = driver_of(run.device);
  std::string answers;
  for (const Answer& answer : answers_of(run, run.results, Detail::summary))
    answers += answer_markdown(answer);
  return fmt::format(
      "### vkbench on {}\n\n**{}**{}\n\n{}{}{}", markdown_text(device_line(run.device)), tally(run),
      driver.empty() ? "" : " with " + markdown_text(driver), answers,
      markdown_table({"Case", "Verdict", "Median:", "±:", "Clock", "Throughput:", "Note"}, rows),
      markdown_list(closing_remarks(run)));
}

TestSuite::Test result_test(const Result& result) {
  using enum TestSuite::Test::State;
  const double median_ns = result.time ? result.time->summary.median_ns : 0;
  std::string message = name_of(result.status);
  if (result.time) message += ", " + format_duration(median_ns);
  if (!result.reason.empty()) message += ": " + result.reason;
  // An unverified case is skipped: nothing was tested.
  return {result.probe, result.name,
          result.status == Status::ok      ? passed
          : result.is_wrong()              ? failure
          : result.status == Status::error ? error
                                           : skipped,
          and_safety(and_memory(message, result), result), median_ns / 1e9};
}

std::string result_junit(const Run& run) {
  TestSuite suite{.name = "vkbench on " + device_line(run.device), .remarks = closing_remarks(run)};
  std::ranges::transform(run.verdicts, std::inserter(suite.remarks, suite.remarks.begin()),
                         &Verdict::text);
  std::ranges::transform(run.results, std::back_inserter(suite.tests), result_test);
  return junit_xml(suite);
}

}  // namespace vkbench::report
