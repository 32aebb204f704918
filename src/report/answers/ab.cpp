#include <fmt/format.h>

#include "base/group_by.hpp"
#include "report/answers/parts.hpp"
#include "report/comparison_formats.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

bool is_set(const Verdict& verdict, std::string_view name) {
  return find_param(verdict.values, name) == Value{true};
}

/// The gate's outcome if that fails it, and otherwise what the pairs of samples show.
Cell outcome_cell(const Verdict& verdict, const Result& after) {
  const std::string outcome = text_param(verdict.values, "outcome");
  constexpr auto names = names_of(Outcome{});
  const auto index = std::ranges::find(names, outcome) - names.begin();
  if (analysis::GateRules{}.fails(static_cast<Outcome>(index))) return {outcome, Style::bad};
  const std::optional<double> ratio = number_in(verdict, "ratio");
  if (!ratio) return {"not compared"};
  if (!after.same_as.empty()) return {"same shader"};
  if (is_set(verdict, "differs"))
    return *ratio < 1 ? Cell{"faster", Style::good} : Cell{"slightly slower", Style::caution};
  return is_set(verdict, "settled") ? Cell{"no difference"} : Cell{"not settled", Style::caution};
}

std::string ratio_text(const Verdict& verdict) {
  const std::optional<double> ratio = number_in(verdict, "ratio");
  const std::optional<double> high = number_in(verdict, "high");
  if (!ratio) return "";
  return fmt::format("{:.3f}x", *ratio) +
         (high ? fmt::format(" ({:.3f} to {:.3f})", number_in(verdict, "low").value_or(0), *high)
               : "");
}

Cell time_cell(const Result& side) {
  return {side.time ? format_duration(side.time->summary.median_ns) : ""};
}

}  // namespace

void add_differences(AnswerList& list, const Run& run) {
  std::vector<const Verdict*> verdicts = addresses_of(run.verdicts);
  std::erase_if(verdicts, [](const Verdict* one) { return !find_param(one->values, "outcome"); });
  std::vector<const Result*> sides = addresses_of(run.results);
  std::erase_if(sides, [](const Result* result) { return !is_users_kernel(*result); });
  const std::vector<std::vector<const Result*>> pairs = group_by(sides, &Result::label);
  if (verdicts.empty() || pairs.size() != verdicts.size() || sides.size() != 2 * pairs.size())
    return;
  std::vector<const Result*> firsts;
  firsts.reserve(pairs.size());
  for (const std::vector<const Result*>& pair : pairs) firsts.push_back(pair.front());

  Answer answer;
  answer.table.columns = {{"case", Align::left},
                          {"old", Align::right, 2},
                          {"new", Align::right, 1},
                          {"time, new/old (95%)", Align::left},
                          {"verdict", Align::left}};
  std::vector<Cell> outcomes;
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const Verdict& verdict = *verdicts[index];
    const Result& before = *pairs[index].front();
    const Result& after = *pairs[index].back();
    outcomes.push_back(outcome_cell(verdict, after));
    answer.table.rows.push_back({{{short_title(before, firsts)},
                                  time_cell(before),
                                  time_cell(after),
                                  {ratio_text(verdict), Style::bold},
                                  outcomes.back()}});
    // The row has all of a settled verdict's first sentence, which opens with the user's label.
    const std::string text = sentence_of(verdict, run.device);
    const std::size_t first_stop = text.find(". ", before.label.size());
    if (!is_set(verdict, "settled") || !after.same_as.empty())
      answer.notes.push_back(text);
    else if (first_stop != std::string::npos)
      answer.table.rows.back().notes.push_back(text.substr(first_stop + 2));
    list.covered.insert(verdict.name);
  }
  std::vector<std::string> counts;
  for (const std::vector<Cell>& alike : group_by(outcomes, &Cell::text)) {
    counts.push_back(fmt::format("{} {}", alike.size(), alike.front().text));
    if (answer.style != Style::bad && alike.front().style != Style::plain)
      answer.style = alike.front().style;
  }
  answer.headline = fmt::format(
      "The new shader against the old: {}",
      pairs.size() == 1 ? outcomes.front().text : fmt::to_string(fmt::join(counts, ", ")));
  list.answers.push_back(std::move(answer));
}

}  // namespace vkbench::report
