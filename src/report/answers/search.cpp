#include <fmt/format.h>

#include "analysis/findings.hpp"
#include "analysis/ranking/shortlist.hpp"
#include "base/overloaded.hpp"
#include "report/answers/parts.hpp"
#include "report/safety_text.hpp"
#include "report/summary.hpp"
#include "report/verdicts/verdicts.hpp"
#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::vector<Fact> setting_facts(const CaseAxes& axes) {
  std::vector<Fact> facts;
  for (const CaseAxis& setting : axes_of_kind(axes, CaseAxis::Kind::setting))
    facts.push_back({setting.name, exact_value(setting.value)});
  return facts;
}

Answer winner_answer(const findings::Winner& winner) {
  const auto& [best, ties, was_interrupted] = winner;
  Answer answer{fmt::format("Best{}{} for {}: {}{}", was_interrupted ? " so far" : "",
                            best.status == Status::unverified ? ", though unverified," : "",
                            best.label, format_duration(best.time->summary.median_ns),
                            best.roofline ? ", at " + share_text(*best.roofline) : ""),
                Style::good, setting_facts(best.axes)};
  if (best.status == Status::ok && best.check && best.check->runs)
    answer.notes.push_back(
        fmt::format("Its answer was right in {}.", counted(*best.check->runs, "checked run")));
  if (!ties.empty())
    answer.notes.push_back(fmt::format("It ties with {}.", counted(ties.size(), "other")));
  if (const std::string caveats = check_caveats(best); !caveats.empty())
    answer.notes.push_back(fmt::format("Note: {}.", caveats));
  if (!best.throughput)
    answer.notes.emplace_back("To see its share of the ceiling, count its work in [throughput].");
  return answer;
}

Answer compromise_answer(const findings::Overall& overall, const Run& run) {
  const Compromise& compromise = *overall.compromise;
  Answer answer{fmt::format("Best across the {} sizes", compromise.sizes.size()), Style::good,
                setting_facts(overall.axes)};
  answer.table.columns = {
      {"size", Align::left}, {"median"}, {"extra time"}, {"the size's own best", Align::left, 1}};
  for (const auto& [label, slowdown] : compromise.sizes) {
    const auto search = std::ranges::find(run.searches, label, &Search::label);
    if (search == run.searches.end()) continue;
    const bool is_tie = std::ranges::count(search->ties, compromise.variant) > 0;
    const std::string best = search->winner == compromise.variant
                                 ? "this one"
                                 : search->winner + (is_tie ? ", in a tie" : "");
    for (const Result* result : analysis::shortlist_of(*search, run))
      if (result->variant == compromise.variant && result->time)
        answer.table.rows.push_back(
            {{{label},
              {format_duration(result->time->summary.median_ns), Style::bold},
              {fmt::format("{:.1f}%", 100 * (slowdown - 1))},
              {best}}});
  }
  return answer;
}

}  // namespace

void add_searches(AnswerList& list, const Run& run) {
  if (run.searches.empty() || run.verdicts.empty()) return;
  const std::vector<Verdict> verdicts = analysis::search_verdicts(run, run.verdicts.back().probe);
  list.cover(verdicts);
  // A search's verdicts begin with its extent, and end with its winner and that one's gain.
  std::vector<Answer>& answers = list.answers;
  const auto add_note = [&](const Verdict& verdict) {
    answers.back().notes.push_back(worded({verdict}, {}).front().text);
  };
  for (const Verdict& verdict : verdicts) {
    std::visit(
        Overloaded{[&](const Search& search) {
                     answers.push_back({"There is no winner for " + search.label, Style::bad});
                     add_note(verdict);
                   },
                   [&](const findings::Winner& winner) {
                     Answer answer = winner_answer(winner);
                     std::ranges::move(answers.back().notes, std::back_inserter(answer.notes));
                     answers.back() = std::move(answer);
                   },
                   [&](findings::Gain gain) {
                     gain.first.clear();  // The shortlist shows it
                     answers.back().notes.insert(answers.back().notes.begin(),
                                                 words_for(gain).text);
                   },
                   [&](const findings::Overall& overall) {
                     answers.push_back(overall.compromise ? compromise_answer(overall, run)
                                                          : Answer{words_for(overall).text});
                   },
                   [&](const auto& /*failures*/) { add_note(verdict); }},
        verdict.finding->facts);
  }
}

}  // namespace vkbench::report
