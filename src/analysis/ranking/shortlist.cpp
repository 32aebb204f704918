#include "analysis/ranking/shortlist.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/ranking/fastest.hpp"
#include "analysis/ranking/ranking.hpp"
#include "base/group_by.hpp"
#include "base/names.hpp"
#include "results/device_text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

std::string tried_text(const Search& search) {
  constexpr std::array endings{"",
                               ", and then stopped finding better ones",
                               ", and then the budget ran out",
                               ", and then was interrupted",
                               ", and gave up since none of them worked",
                               ", and stopped at two that cannot be ranked"};
  if (search.end == Search::End::complete)
    return search.combinations == 1 ? "its one combination"
                                    : fmt::format("all {} combinations", search.combinations);
  return fmt::format("{} of {} combinations{}", search.tried, search.combinations,
                     endings.at(static_cast<std::size_t>(search.end)));
}

std::string dropouts_text(const Dropouts& dropouts) {
  constexpr std::array fates{"",
                             "gave a wrong answer",
                             "crashed",
                             "hung",
                             "did not fit the device",
                             "did not compile",
                             "met another error"};
  return fmt::format(
      "{} {}{} {}: {}", dropouts.count, fates.at(static_cast<std::size_t>(dropouts.fate)),
      dropouts.count > 1 ? ", such as" : ". It was", dropouts.variant, dropouts.reason);
}

const Result* find_variant(std::span<const Result* const> finalists, const std::string& variant) {
  const auto found = std::ranges::find(finalists, variant, &Result::variant);
  return found != finalists.end() && (*found)->time ? *found : nullptr;
}

/// The best time in the finals for one value of a setting. Empty if the search had a better one
/// that was no finalist, as when the only finalist with this value is there for being listed first.
std::optional<double> final_ns_of(const SettingEffect& effect, const std::string& setting,
                                  bool led_the_search, const Search& search,
                                  std::span<const Result* const> finalists) {
  double best_ns = HUGE_VAL;
  bool had_its_best = led_the_search || effect.timed == 1;
  for (const Result* finalist : finalists) {
    const auto has_value = [&](const CaseAxis& axis) {
      return axis.name == setting && axis.value == effect.value;
    };
    if (!finalist->time || std::ranges::none_of(finalist->axes, has_value)) continue;
    best_ns = std::min(best_ns, finalist->time->summary.median_ns);
    had_its_best |= finalist->variant != search.first || search.first == search.winner;
  }
  return had_its_best && best_ns < HUGE_VAL ? std::optional(best_ns) : std::nullopt;
}

class SearchTeller {
 public:
  SearchTeller(const Search& search, const Run& run, const std::string& probe,
               std::vector<Verdict>& verdicts)
      : search_(&search), run_(&run), probe_(probe), verdicts_(&verdicts) {}

  void tell() {
    Params counts{{"combinations", search_->combinations}, {"tried", search_->tried}};
    for (const Dropouts& each : search_->dropouts)
      counts.emplace_back(name_of(each.fate), each.count);
    add("search", fmt::format("For {}, the search tried {}.", search_->label, tried_text(*search_)),
        counts);
    for (const Dropouts& each : search_->dropouts)
      add(name_of(each.fate), dropouts_text(each),
          {{"count", each.count}, {"variant", each.variant}});

    const std::vector<const Result*> finalists = shortlist_of(*search_, *run_);
    if (std::optional<Verdict> refusal = unranked_verdict(finalists))
      verdicts_->push_back(*std::move(refusal));
    const Result* winner = find_variant(finalists, search_->winner);
    if (winner == nullptr) return;
    tell_of_winner(*winner);
    tell_of_gain(*winner, find_variant(finalists, search_->first));
  }

 private:
  void add(std::string_view topic, std::string text, Params values) {
    const std::string size = run_->searches.size() > 1 ? search_->label + '/' : "";
    verdicts_->push_back(
        {fmt::format("{}/{}{}", probe_, size, topic), probe_, std::move(text), std::move(values)});
  }

  void tell_of_winner(const Result& winner) {
    std::string text = fmt::format(
        "Best{}{} for {}: {}, at {}", search_->end == Search::End::interrupted ? " so far" : "",
        winner.status == Status::unverified ? ", though unverified," : "", winner.label,
        winner.variant, format_duration(winner.time->summary.median_ns));
    if (winner.roofline)
      text += fmt::format(", which is {:.0f}% of the {} limit", 100 * winner.roofline->share,
                          name_of(winner.roofline->bound));
    if (const std::size_t ties = search_->ties.size(); ties > 0)
      text += fmt::format(". It ties with {}{}", search_->ties.front(),
                          ties > 1 ? fmt::format(" and {} more", ties - 1) : "");
    if (!winner.throughput)
      text += ". To see its share of the ceiling, count its work in [throughput]";
    Params settings;
    for (const CaseAxis& axis : winner.axes)
      if (axis.kind == CaseAxis::Kind::setting) settings.emplace_back(axis.name, axis.value);
    add("best", text + '.' + software_caveat(run_->device), std::move(settings));
  }

  void tell_of_gain(const Result& winner, const Result* first) {
    if (first == &winner) return add("gain", "It is the first listed setting.", {{"speedup", 1.0}});
    const std::optional<PairedRatio> paired =
        first != nullptr ? paired_ratio(winner, *first, risk_in_all) : std::nullopt;
    if (!paired)
      return add(
          "gain",
          fmt::format("The first listed setting, {}, has no time to compare with.", search_->first),
          {});
    const Ratio& gain = paired->ratio;
    Params values{{"speedup", gain.value}};
    std::string interval = "too few samples for an interval";
    if (std::isfinite(gain.high)) {
      values.insert(values.end(), {{"low", gain.low}, {"high", gain.high}});
      interval = gain.interval_text();
    }
    add("gain",
        fmt::format("It has {}x the speed ({}) of the first listed setting, {}.",
                    format_figure(gain.value), interval, first->variant),
        std::move(values));
  }

  const Search* search_;
  const Run* run_;
  std::string probe_;
  std::vector<Verdict>* verdicts_;
};

}  // namespace

std::vector<bool> undecided_candidates(std::size_t entrants, Turns turns,
                                       const DeviceInfo& device) {
  const auto against = [&](std::size_t one, std::size_t other) {
    return estimate_paired_ratio(turns[one], turns[other], risk_among(entrants));
  };
  std::size_t leader = 0;
  for (std::size_t rival = 1; rival < turns.size(); ++rival)
    if (against(leader, rival).value < 1) leader = rival;
  std::vector<bool> undecided(turns.size());
  for (std::size_t rival = 0; rival < turns.size(); ++rival)
    if (rival != leader && !is_settled(against(leader, rival), finest_difference(device)))
      undecided[rival] = undecided[leader] = true;
  return undecided;
}

std::vector<const Result*> shortlist_of(const Search& search, const Run& run) {
  std::vector<const Result*> finalists = addresses_of(run.results);
  std::erase_if(finalists, [&](const Result* result) {
    return result->label != search.label || result->role != CaseRole::kernel;
  });
  return finalists;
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
  for (const Result* rival : timed)
    if (rival != winner && against(winner, rival).low <= 1) search.ties.push_back(rival->variant);
}

std::vector<Verdict> search_verdicts(const Run& run, const std::string& probe) {
  std::vector<Verdict> verdicts;
  for (const Search& search : run.searches) SearchTeller(search, run, probe, verdicts).tell();
  return verdicts;
}

std::vector<SearchedSetting> confirmed_settings(const Search& search, const Run& run) {
  std::vector<SearchedSetting> settings = search.settings;
  const std::vector<const Result*> finalists = shortlist_of(search, run);
  const Result* winner = find_variant(finalists, search.winner);
  if (winner == nullptr) return settings;
  const double winner_ns = winner->time->summary.median_ns;
  for (SearchedSetting& setting : settings) {
    double fastest_ns = HUGE_VAL;
    for (const SettingEffect& effect : setting.values)
      fastest_ns = std::min(fastest_ns, effect.best_ns.value_or(HUGE_VAL));
    const double scale = winner_ns / std::max(fastest_ns, shortest_ns);
    for (SettingEffect& effect : setting.values) {
      if (!effect.best_ns || !effect.typical_ns) continue;
      const std::optional<double> final_ns =
          final_ns_of(effect, setting.name, effect.best_ns == fastest_ns, search, finalists);
      effect.best_ns = std::max(final_ns.value_or(*effect.best_ns * scale), winner_ns);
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
