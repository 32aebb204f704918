#include <fmt/format.h>

#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "report/answers/parts.hpp"
#include "report/summary.hpp"
#include "report/verdicts/verdicts.hpp"
#include "results/axes.hpp"
#include "results/device_text.hpp"

namespace vkbench::report {
namespace {

/// What a run that timed nothing has to tell.
void add_counts_by_probe(AnswerList& list, std::span<const Result> results) {
  Answer answer{"The cases of each probe"};
  answer.table.columns = {{"probe", Align::left}, {"ok"}, {"skipped"}, {"failed"}};
  for (const std::span<const Result> own : results_by_probe(results)) {
    const auto cell = [](std::ptrdiff_t count, Style style) {
      return Cell{count > 0 ? std::to_string(count) : "", style};
    };
    answer.table.rows.push_back(
        {{{own.front().probe},
          cell(std::ranges::count(own, Status::ok, &Result::status), Style::good),
          cell(std::ranges::count(own, Status::skipped, &Result::status), Style::caution),
          cell(std::ranges::count_if(own, &Result::failed), Style::bad)}});
  }
  list.answers.push_back(std::move(answer));
}

std::string tally_meaning(const Run& run) {
  const auto any = [&](auto holds) { return std::ranges::any_of(run.results, holds); };
  if (any(&Result::failed)) return "A case that fails gets no time.";
  if (any([](const Result& result) { return result.status == Status::unverified; }))
    return "Unverified means that nothing checked the answer.";
  std::optional<std::uint64_t> fewest;
  for (const Result& result : run.results) {
    if (result.status != Status::ok) continue;
    const std::uint64_t runs = result.check.value_or(Check{}).runs.value_or(0);
    fewest = std::min(runs, fewest.value_or(runs));
  }
  if (!fewest) return "";
  return *fewest > 1 ? fmt::format("Every answer was right, in {} runs or more.", *fewest)
                     : "Every answer was right.";
}

}  // namespace

Run prepared_for_reading(Run run) {
  reword_offload_verdicts(run);
  analysis::keep_binding_limits(run.results);
  return run;
}

bool is_survey(std::span<const Result> results) {
  std::set<std::string_view> probes;
  for (const Result& result : results)
    if (!analysis::is_ceiling(result)) probes.insert(result.probe);
  return probes.size() > 1;
}

std::string short_title(const Result& row, std::span<const Result* const> rows) {
  bool has_other_probes = false;
  CaseAxes telling;
  for (const CaseAxis& axis : row.axes) {
    const auto differs = [&](const Result* other) {
      return other->probe == row.probe && std::ranges::count(other->axes, axis) == 0;
    };
    if (std::ranges::any_of(rows, differs)) telling.push_back(axis);
  }
  for (const Result* other : rows) has_other_probes |= other->probe != row.probe;
  const std::string text = axes_text(telling);
  if (has_other_probes) return text.empty() ? row.probe : row.probe + ' ' + text;
  return text.empty() ? row.label : text;
}

std::string sentence_of(const Verdict& verdict, const DeviceInfo& device) {
  const std::string caveat = software_caveat(device);
  return verdict.text.substr(
      0, verdict.text.size() - (verdict.text.ends_with(caveat) ? caveat.size() : 0));
}

std::optional<double> number_in(const Verdict& verdict, std::string_view name) {
  constexpr double past_any_measurement = 1e18;
  const std::optional<double> number = as_number(find_param(verdict.values, name).value_or(false));
  return number >= 0 && number < past_any_measurement ? number : std::nullopt;
}

Answer tally_answer(const Run& run) {
  const std::string meaning = tally_meaning(run);
  return {tally(run) + (meaning.empty() ? "" : ". " + meaning), tally_style(run)};
}

std::vector<Answer> failure_answers(std::span<const Result> results) {
  Answer answer{"", Style::bad};
  answer.table.columns = {{"case", Align::left}, {"verdict", Align::left}};
  for (const Result& result : results)
    if (result.failed())
      answer.table.rows.push_back(
          {{{result.name}, {name_of(result.status), Style::bad}}, {result.reason}});
  if (answer.table.rows.empty()) return {};
  answer.headline = counted(answer.table.rows.size(), "case") + " failed";
  return {answer};
}

std::vector<Answer> answers_of(const Run& run, std::span<const Result> results, Detail detail) {
  if (run.program) return {};
  AnswerList list;
  if (is_survey(results) &&
      std::ranges::none_of(results, [](const Result& result) { return result.time.has_value(); }))
    add_counts_by_probe(list, results);
  add_searches(list, run);
  add_differences(list, run);
  add_decoder_stages(list, run);
  add_limits(list, results);
  if (run.searches.empty()) add_best_kernels(list, results);
  add_offload(list, run, results, detail);
  for (const Verdict& verdict : run.verdicts) {
    const bool is_about_these = results.size() == run.results.size() ||
                                std::ranges::count(results, verdict.probe, &Result::probe) > 0;
    if (is_about_these && !list.covered.contains(verdict.name))
      list.answers.push_back({sentence_of(verdict, run.device), Style::plain});
  }
  return std::move(list.answers);
}

}  // namespace vkbench::report
