#include "analysis/ranking/shortlist.hpp"

#include <cmath>

#include "analysis/findings.hpp"
#include "analysis/ranking/fastest.hpp"
#include "analysis/ranking/ranking.hpp"
#include "base/group_by.hpp"
#include "base/names.hpp"

namespace vkbench::analysis {
namespace {

const Result* find_variant(std::span<const Result* const> shortlist, const std::string& variant) {
  const auto found = std::ranges::find(shortlist, variant, &Result::variant);
  return found != shortlist.end() && (*found)->time ? *found : nullptr;
}

/// The best time in the confirmation run for one value of a setting. Empty if the search had a
/// better one off the shortlist, as when the value is on it only for being listed first.
std::optional<double> confirmed_ns_of(const SettingEffect& effect, const std::string& setting,
                                      bool led_the_search, const Search& search,
                                      std::span<const Result* const> shortlist) {
  double best_ns = HUGE_VAL;
  bool had_its_best = led_the_search || effect.timed == 1;
  for (const Result* candidate : shortlist) {
    const auto has_value = [&](const CaseAxis& axis) {
      return axis.name == setting && axis.value == effect.value;
    };
    if (!candidate->time || std::ranges::none_of(candidate->axes, has_value)) continue;
    best_ns = std::min(best_ns, candidate->time->summary.median_ns);
    had_its_best |= candidate->variant != search.first || search.first == search.winner;
  }
  return had_its_best && best_ns < HUGE_VAL ? std::optional(best_ns) : std::nullopt;
}

void add_verdicts(const Search& search, const Run& run, const std::string& probe,
                  std::vector<Verdict>& verdicts) {
  const auto add = [&](const std::string& topic, Finding finding) {
    verdicts.push_back(verdict_of(
        probe, (run.searches.size() > 1 ? search.label + '/' : "") + topic, std::move(finding)));
  };
  add("search", {search});
  for (const Dropouts& each : search.dropouts) add(name_of(each.fate), {each});
  const std::vector<const Result*> shortlist = shortlist_of(search, run);
  if (std::optional<Verdict> refusal = unranked_verdict(shortlist))
    verdicts.push_back(*std::move(refusal));
  const Result* winner = find_variant(shortlist, search.winner);
  if (winner == nullptr) return;
  add("best", {findings::Winner{*winner, search.ties, search.end == Search::End::interrupted}});
  const Result* first = find_variant(shortlist, search.first);
  findings::Gain gain{search.first, first == winner, {}, search.built_in};
  if (first != nullptr)
    if (const auto paired = paired_ratio(*winner, *first, risk_in_all))
      gain.speedup = paired->ratio;
  add("gain", {gain});
}

/// Empty if the variant has no time at some size.
std::optional<Compromise> compromise_of(const std::string& variant, const Run& run) {
  Compromise compromise{variant};
  for (const Search& search : run.searches) {
    const std::vector<const Result*> shortlist = shortlist_of(search, run);
    const Result* candidate = find_variant(shortlist, variant);
    if (candidate == nullptr || search.winner.empty()) return std::nullopt;
    compromise.sizes.push_back(
        {search.label, Ranking(shortlist).times_slower(*candidate).value_or(1)});
  }
  return compromise;
}

double sum_of_logarithms(const Compromise& compromise) {
  double sum = 0;
  for (const Compromise::Size& size : compromise.sizes) sum += std::log(size.slowdown);
  return sum;
}

}  // namespace

std::vector<bool> undecided_candidates(std::size_t initial_count, Turns turns,
                                       const DeviceInfo& device) {
  const auto against = [&](std::size_t one, std::size_t other) {
    return estimate_paired_ratio(turns[one], turns[other], risk_among(initial_count));
  };
  std::size_t leader = 0;
  for (std::size_t candidate = 1; candidate < turns.size(); ++candidate)
    if (against(leader, candidate).value < 1) leader = candidate;
  std::vector<bool> undecided(turns.size());
  for (std::size_t candidate = 0; candidate < turns.size(); ++candidate)
    if (candidate != leader && !is_settled(against(leader, candidate), finest_difference(device)))
      undecided[candidate] = undecided[leader] = true;
  return undecided;
}

std::vector<const Result*> shortlist_of(const Search& search, const Run& run) {
  std::vector<const Result*> shortlist = addresses_of(run.results);
  std::erase_if(shortlist, [&](const Result* result) {
    return result->label != search.label || result->role != CaseRole::kernel;
  });
  return shortlist;
}

void name_the_winner(Search& search, const Run& run) {
  std::vector<const Result*> timed = shortlist_of(search, run);
  std::erase_if(timed, [](const Result* result) { return !result->time; });
  const Result* winner = Ranking(timed).best();
  if (winner == nullptr) return;
  const auto against = [&](const Result* one, const Result* other) {
    return paired_ratio(*one, *other, risk_among(timed.size())).value_or(PairedRatio{}).ratio;
  };
  search.winner = winner->variant;
  for (const Result* candidate : timed)
    if (candidate != winner && against(winner, candidate).low <= 1)
      search.ties.push_back(candidate->variant);
}

std::optional<Compromise> best_compromise(const Run& run) {
  if (run.searches.size() < 2) return std::nullopt;
  std::vector<Compromise> all;
  for (const Result* candidate : shortlist_of(run.searches.front(), run))
    if (std::optional<Compromise> one = compromise_of(candidate->variant, run))
      all.push_back(*std::move(one));
  if (all.empty()) return std::nullopt;
  return std::ranges::min(all, {}, sum_of_logarithms);
}

std::vector<Verdict> search_verdicts(const Run& run, const std::string& probe) {
  std::vector<Verdict> verdicts;
  for (const Search& search : run.searches) add_verdicts(search, run, probe, verdicts);
  if (run.searches.size() < 2 || run.interrupted) return verdicts;
  findings::Overall overall{run.compromise};
  if (run.compromise)
    if (const Result* chosen =
            find_variant(shortlist_of(run.searches.front(), run), run.compromise->variant))
      overall.axes = chosen->axes;
  verdicts.push_back(verdict_of(probe, "overall", {overall}));
  return verdicts;
}

std::vector<SearchedSetting> confirmed_settings(const Search& search, const Run& run) {
  std::vector<SearchedSetting> settings = search.settings;
  const std::vector<const Result*> shortlist = shortlist_of(search, run);
  const Result* winner = find_variant(shortlist, search.winner);
  if (winner == nullptr) return settings;
  const double winner_ns = winner->time->summary.median_ns;
  for (SearchedSetting& setting : settings) {
    double fastest_ns = HUGE_VAL;
    for (const SettingEffect& effect : setting.values)
      fastest_ns = std::min(fastest_ns, effect.best_ns.value_or(HUGE_VAL));
    const double scale = winner_ns / std::max(fastest_ns, shortest_ns);
    for (SettingEffect& effect : setting.values) {
      if (!effect.best_ns || !effect.typical_ns) continue;
      const std::optional<double> confirmed_ns =
          confirmed_ns_of(effect, setting.name, effect.best_ns == fastest_ns, search, shortlist);
      effect.best_ns = std::max(confirmed_ns.value_or(*effect.best_ns * scale), winner_ns);
      effect.typical_ns = effect.timed == 1 ? *effect.best_ns
                                            : std::max(*effect.typical_ns * scale, *effect.best_ns);
    }
  }
  return settings;
}

double weight_of(const SearchedSetting& setting) {
  std::vector<double> bests_ns;
  for (const SettingEffect& effect : setting.values)
    if (effect.best_ns >= shortest_ns) bests_ns.push_back(*effect.best_ns);
  return bests_ns.empty() ? 1 : std::ranges::max(bests_ns) / std::ranges::min(bests_ns);
}

}  // namespace vkbench::analysis
