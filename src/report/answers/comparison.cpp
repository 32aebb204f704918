#include <fmt/format.h>

#include "base/group_by.hpp"
#include "base/names.hpp"
#include "report/answers/answer.hpp"
#include "report/comparison_formats.hpp"
#include "report/markup.hpp"

namespace vkbench::report {
namespace {

constexpr std::size_t most_listed_in_full = 10;  // Cases of a whole comparison
constexpr std::size_t most_undecided_listed = 5;

Style outcome_style(Outcome outcome, const analysis::GateRules& rules) {
  if (rules.fails(outcome)) return Style::bad;
  if (outcome == Outcome::inconclusive) return Style::caution;
  return outcome == Outcome::faster ? Style::good : Style::bold;
}

/// Says which case to look at first, and how to accept a change that was meant.
Answer overall_answer(const Comparison& comparison) {
  Answer answer{comparison_summary(comparison), comparison.passed() ? Style::good : Style::bad};
  const std::vector<ComparedCase>& cases = comparison.cases;
  if (comparison.any_fails() && cases.size() > 1)
    answer.notes.push_back(fmt::format("Look first at {}, which is {}.", cases.front().name,
                                       name_of(cases.front().outcome)));
  if (const auto found = std::ranges::find(cases, true, &ComparedCase::acceptable);
      found != cases.end()) {
    answer.notes.emplace_back("To accept a change that was made on purpose, name its case:");
    answer.to_paste = "--accept " + shell_word(found->name);
  }
  return answer;
}

/// `cases` share an outcome, and the first `listed` get a row.
Answer outcome_answer(std::span<const ComparedCase> cases, std::size_t listed,
                      const analysis::GateRules& rules) {
  const Outcome outcome = cases.front().outcome;
  Answer answer{fmt::format("{} {}: {}", cases.size(), name_of(outcome), meaning_of(outcome)),
                outcome_style(outcome, rules)};
  answer.table.columns = {{"case", Align::left},
                          {"old", Align::right, 2},
                          {"new", Align::right, 1},
                          {"time, new/old (95%)", Align::left}};
  listed = std::min(listed, cases.size());
  for (const ComparedCase& compared : cases.first(listed))
    answer.table.rows.push_back(
        {{{compared.name},
          {duration_cell(compared.old_ns)},
          {duration_cell(compared.new_ns)},
          {ratio_and_interval(compared)}},
         {compared.reason, compared.unverified ? "unverified" : "",
          compared.shaders_changed.value_or(false) ? "its shaders changed" : ""}});
  if (listed > 0 && listed < cases.size())
    answer.notes.push_back(fmt::format("There are {} more.", cases.size() - listed));
  if (const auto hidden =
          std::ranges::count(cases.subspan(listed), true, &ComparedCase::unverified);
      hidden > 0)
    answer.notes.push_back(fmt::format("Unverified, among those not listed: {}.", hidden));
  return answer;
}

}  // namespace

std::vector<Answer> comparison_answers(const Comparison& comparison, Detail detail) {
  std::vector<Answer> answers{overall_answer(comparison)};
  const bool lists_all = detail == Detail::full || comparison.cases.size() <= most_listed_in_full;
  for (const std::vector<ComparedCase>& cases :
       group_by(comparison.cases, &ComparedCase::outcome)) {
    const Outcome outcome = cases.front().outcome;
    const bool is_news = comparison.rules.fails(outcome) || outcome == Outcome::faster;
    const std::size_t listed = lists_all || is_news       ? cases.size()
                               : outcome == Outcome::same ? 0
                                                          : most_undecided_listed;
    answers.push_back(outcome_answer(cases, listed, comparison.rules));
  }
  return answers;
}

}  // namespace vkbench::report
