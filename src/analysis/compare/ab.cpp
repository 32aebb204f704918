#include "analysis/compare/ab.hpp"

#include <fmt/format.h>

#include <cmath>

#include "analysis/compare/stat_changes.hpp"
#include "analysis/compare/terms.hpp"
#include "analysis/compare/time_verdict.hpp"
#include "analysis/ranking/ranking.hpp"
#include "base/group_by.hpp"
#include "base/names.hpp"
#include "results/device_text.hpp"
#include "stats/reading.hpp"
#include "vkbench/units.hpp"

namespace vkbench::analysis {
namespace {

/// A lower threshold asks for a finer answer, as far as there is one to be had.
double finest_for(const GateRules& rules, const DeviceInfo& device) {
  return std::min(finest_difference(device), std::max(rules.threshold, 0.003));
}

bool shows_difference(const Ratio& ratio) { return ratio.low > 1 || ratio.high < 1; }

/// As a factor of 1 or more, either way round.
double size_of(double ratio) { return std::max(ratio, 1 / ratio); }

std::string percent_figure(double ratio) {
  const double percent = 100 * (size_of(ratio) - 1);
  return fmt::format("{:.{}f}", percent, percent < 0.095 ? 2 : percent < 9.95 ? 1 : 0);
}

/// Such as "3.1% faster" or "2.40x slower".
std::string difference_text(double ratio) {
  return fmt::format(
      "{} {}",
      size_of(ratio) < 2 ? percent_figure(ratio) + '%' : format_figure(size_of(ratio)) + 'x',
      ratio < 1 ? "faster" : "slower");
}

std::string answer_text(const PairedRatio& paired, bool is_fine) {
  const auto [ratio, pairs] = paired;
  if (!std::isfinite(ratio.high))
    return fmt::format("not settled: {} pair{} cannot tell; take more", pairs,
                       pairs == 1 ? "" : "s");
  if (shows_difference(ratio)) {
    const auto bound = [&](double end) {
      return size_of(ratio.value) < 2 ? percent_figure(end) : format_figure(size_of(end));
    };
    const bool is_slower = ratio.value > 1;
    return fmt::format("new is {}, {} to {}", difference_text(ratio.value),
                       bound(is_slower ? ratio.low : ratio.high),
                       bound(is_slower ? ratio.high : ratio.low));
  }
  const std::string range =
      fmt::format("new is from {} to {}", difference_text(ratio.low), difference_text(ratio.high));
  return is_fine ? "no difference found: " + range
                 : fmt::format("not settled after {} pairs: {}; raise --max-time", pairs, range);
}

/// On a GPU's clock, one of two identical sides can be slower by a jump in every sample. Empty
/// unless the difference between these is no more than that.
std::optional<double> jump_that_explains(const Ratio& ratio, const Result& before,
                                         const DeviceInfo& device) {
  const Reading reading = readings_of(before, device).front();
  if (reading.noise != Noise::gpu_clock || !shows_difference(ratio) ||
      std::abs(ratio.value - 1) * reading.ns > reading.jump_ns)
    return std::nullopt;
  return reading.jump_ns;
}

std::string why_no_ratio(const Result& before, const Result& after) {
  for (const Result* side : {&after, &before}) {
    if (side->status == Status::mismatch) return side->variant + " gave a wrong answer";
    if (side->status == Status::error) return side->variant + " met an error";
    if (!side->passed()) return side->variant + " was skipped";
  }
  return before.time && after.time ? "the two were timed by different clocks"
                                   : "they were not timed";
}

class PairComparer {
 public:
  PairComparer(const Run& run, const GateRules& rules, double risk)
      : run_(&run), rules_(&rules), risk_(risk) {}

  void judge(const Result& before, const Result& after, AbOutcome& duels) const {
    Params values;
    Outcome outcome = outcome_without_times(before, after);
    std::string text;
    const std::optional<PairedRatio> paired = paired_ratio(before, after, risk_);
    const std::string unranked = why_unranked(std::array{&before, &after});
    if (!unranked.empty() && !rules_->accepts(after.name)) {
      duels.any_timed = true;
      outcome = Outcome::changed;
      text = fmt::format(
          "not ranked, since its work changed: {}; if that is meant, pass --accept '*'", unranked);
    } else if (paired) {
      const Ratio& ratio = paired->ratio;
      const bool is_fine = ratio.is_within(finest_for(*rules_, run_->device));
      duels.any_timed = true;
      const std::optional<double> jump_ns = jump_that_explains(ratio, before, run_->device);
      outcome = classify(ratio, rules_->threshold);
      if (jump_ns && outcome != Outcome::same) outcome = Outcome::inconclusive;
      text = !jump_ns ? answer_text(*paired, is_fine)
                      : fmt::format(
                            "too short to tell: new seems {}, but identical shaders can "
                            "differ by {} on a GPU; use a larger size",
                            difference_text(ratio.value), format_duration(*jump_ns));
      if (!after.same_as.empty()) {
        outcome = Outcome::same;
        text = "old and new are the same shader, so any difference is noise. As measured, " + text;
      }
      values = {{"ratio", ratio.value},
                {"pairs", std::uint64_t{paired->pairs}},
                {"differs", !jump_ns && shows_difference(ratio)},
                {"settled", !jump_ns && (is_fine || shows_difference(ratio))}};
      if (std::isfinite(ratio.high))
        values.insert(values.end(), {{"low", ratio.low}, {"high", ratio.high}});
    } else {
      text = "no comparison, since " + why_no_ratio(before, after);
    }
    if (outcome == Outcome::slower)
      text += fmt::format(". That is past the threshold of {:g}%", 100 * rules_->threshold);
    if (before.passed() && after.passed()) hold_to_the_same_terms(before, after, outcome, text);
    if (before.status == Status::unverified || after.status == Status::unverified)
      text += ". This is unverified";
    values.emplace_back("outcome", std::string(name_of(outcome)));
    duels.any_fails = duels.any_fails || rules_->fails(outcome);
    add(after, "difference", text, std::move(values), duels);
    duels.verdicts.back().text += software_caveat(run_->device);

    if (const std::optional<StatChanges> changes = stat_changes(before, after))
      add(after, "shader-stats", changes->text, changes->differences, duels);
  }

 private:
  Outcome outcome_without_times(const Result& before, const Result& after) const {
    if (after.failed()) return Outcome::failing;
    return before.passed() && !after.passed() && !rules_->accepts(after.name) ? Outcome::missing
                                                                              : Outcome::uncompared;
  }

  static void add(const Result& after, std::string_view topic, const std::string& text,
                  Params values, AbOutcome& duels) {
    duels.verdicts.push_back({fmt::format("{}/{}/{}", after.probe, after.label, topic), after.probe,
                              fmt::format("{}: {}.", after.label, text), std::move(values)});
  }

  void hold_to_the_same_terms(const Result& before, const Result& after, Outcome& outcome,
                              std::string& text) const {
    const Terms then = terms_of(before, *run_);
    const Terms now = terms_of(after, *run_);
    const bool is_accepted = rules_->accepts(after.name);
    const bool is_told = outcome == Outcome::changed;
    for (const auto& [change, failure] :
         {std::pair{is_told ? "" : how_work_changed(then, now), Outcome::changed},
          {how_check_weakened(then, now), Outcome::weaker}}) {
      if (change.empty()) continue;
      text += fmt::format(". But {}{}", change,
                          is_accepted ? "" : "; if that is meant, pass --accept '*'");
      if (!is_accepted) outcome = std::min(outcome, failure);
    }
  }

  const Run* run_;
  const GateRules* rules_;
  double risk_;
};

}  // namespace

bool needs_more_turns(Turns turns, const GateRules& rules, std::size_t duels,
                      const DeviceInfo& device) {
  const Ratio ratio =
      estimate_paired_ratio(turns[0], turns[1], risk_in_all / static_cast<double>(duels));
  const double finest = finest_for(rules, device);
  const bool straddles_threshold =
      ratio.low < 1 + rules.threshold && ratio.high > 1 + rules.threshold;
  return !is_settled(ratio, finest) || (straddles_threshold && rules.threshold >= finest);
}

AbOutcome compare_pairs(const Run& run, const std::string& probe, const GateRules& rules) {
  std::vector<const Result*> sides = addresses_of(run.results);
  std::erase_if(sides, [&](const Result* result) { return result->probe != probe; });
  const auto pairs = group_by(sides, &Result::label);
  const PairComparer judge(run, rules, risk_in_all / static_cast<double>(pairs.size()));
  AbOutcome duels;
  for (const std::vector<const Result*>& pair : pairs) judge.judge(*pair.at(0), *pair.at(1), duels);
  return duels;
}

}  // namespace vkbench::analysis
