#include "report/check_formats.hpp"

#include <fmt/format.h>

#include "base/names.hpp"
#include "report/exports/exports.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "results/defect_text.hpp"

namespace vkbench::report {
namespace {

/// Such as "3, 8-10".
std::string ranges_text(std::span<const std::uint32_t> lines) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    ranges.push_back(first == last ? std::to_string(lines[first])
                                   : fmt::format("{}-{}", lines[first], lines[last]));
  }
  return fmt::to_string(fmt::join(ranges, ", "));
}

std::vector<std::string> not_run_texts(const Safety& safety) {
  std::vector<std::string> texts;
  texts.reserve(safety.not_run.size());
  for (const auto& [file, lines] : safety.not_run)
    texts.push_back(fmt::format("Never ran on these inputs, and so not checked: {}:{}", file,
                                ranges_text(lines)));
  return texts;
}

std::string check_details(const Result& result, const Palette& palette) {
  std::string text = failure_lines(result);
  if (!result.safety) return text;
  for (const std::string& line : not_run_texts(*result.safety))
    text += palette.paint(wrap("    ", line), Style::dim);
  return text + findings_block(*result.safety, palette);
}

std::string answer_cell(const Result& result) {
  if (result.status == Status::mismatch) return "wrong";
  if (result.status != Status::ok) return "";
  return result.check ? "right" : "not compared";
}

std::string check_headline(const Run& run) {
  const auto has_findings = [](const Result& result) {
    return result.safety && !result.safety->defects.empty();
  };
  if (std::ranges::count(run.results, Status::unsafe, &Result::status) > 0)
    return tally(run) + ". Undefined behaviour was found.";
  if (tally_style(run) != Style::good || std::ranges::any_of(run.results, has_findings))
    return tally(run);
  return tally(run) + ". No undefined behaviour was found on these inputs.";
}

std::string check_table(const Run& run, const Palette& palette) {
  using enum Align;
  Table table{{{"case", left},
               {"verdict", left},
               {"workgroups", right, 1},
               {"subgroup sizes", left, 2},
               {"answer", left}}};
  for (const Result& result : run.results) {
    const Safety safety = result.safety.value_or(Safety{});
    const bool is_whole = safety.checked_workgroups == safety.workgroups;
    std::vector<std::string> notes{output_caveats(result)};
    if (!safety.allowed.empty())
      notes.push_back("the manifest allows " + kinds_text(safety.allowed));
    if (!is_whole && result.passed()) notes.emplace_back("--max-time ran out");
    table.rows.push_back(
        {{{result.name},
          {name_of(result.status), status_style(result)},
          {!result.safety ? ""
           : is_whole     ? std::to_string(safety.workgroups)
                          : fmt::format("{} of {}", safety.checked_workgroups, safety.workgroups)},
          {safety.subgroup_sizes.empty() && result.passed()
               ? "cannot matter"
               : fmt::to_string(fmt::join(safety.subgroup_sizes, " "))},
          {answer_cell(result)}},
         std::move(notes),
         check_details(result, palette)});
  }
  return palette.paint(wrap("", check_headline(run)), tally_style(run)) + '\n' +
         grid_text(table, palette, Detail::full);
}

std::string check_junit(const Run& run) {
  TestSuite suite{.name = "vkbench check"};
  for (const Result& result : run.results) {
    suite.tests.push_back(result_test(result));
    if (!result.safety) continue;
    for (const Defect& defect : result.safety->defects)
      suite.remarks.push_back(fmt::format("{}: {}", result.name, defect_text(defect)));
    for (const std::string& line : not_run_texts(*result.safety))
      suite.remarks.push_back(fmt::format("{}: {}", result.name, line));
  }
  return junit_xml(suite);
}

}  // namespace

std::string render_check(const Run& run, std::string_view format, const Palette& palette) {
  return format == "json"    ? check_json(run)
         : format == "junit" ? check_junit(run)
                             : check_table(run, palette);
}

}  // namespace vkbench::report
