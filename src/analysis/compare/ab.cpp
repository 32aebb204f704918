#include "analysis/compare/ab.hpp"

#include <cmath>

#include "analysis/compare/terms.hpp"
#include "analysis/compare/time_verdict.hpp"
#include "analysis/findings.hpp"
#include "analysis/ranking/ranking.hpp"
#include "base/group_by.hpp"
#include "stats/reading.hpp"

namespace vkbench::analysis {
namespace {

/// The smallest difference to resolve. A lower threshold asks for a finer one, down to a floor.
double finest_for(const GateRules& rules, const DeviceInfo& device) {
  return std::min(finest_difference(device), std::max(rules.threshold, 0.003));
}

/// On a GPU's clock, one of two identical sides can be slower by a fixed jump in every sample.
/// Returns that jump if it could explain the whole difference found.
std::optional<double> jump_that_explains(const findings::Difference& found, const Result& before,
                                         const DeviceInfo& device) {
  const Reading reading = readings_of(before, device).front();
  if (reading.noise != Noise::gpu_clock || !found.shows_difference() ||
      std::abs(found.paired->ratio.value - 1) * reading.ns > reading.jump_ns)
    return std::nullopt;
  return reading.jump_ns;
}

std::string why_no_ratio(const Result& before, const Result& after) {
  for (const Result* side : {&after, &before}) {
    if (side->status == Status::mismatch) return side->variant + " gave a wrong answer";
    if (side->status == Status::unsafe) return side->variant + " has undefined behaviour";
    if (side->status == Status::error) return side->variant + " met an error";
    if (!side->passed()) return side->variant + " was skipped";
  }
  return before.time && after.time ? "the two were timed by different clocks"
                                   : "they were not timed";
}

void hold_to_the_same_terms(const Terms& then, const Terms& now, findings::Difference& found) {
  for (const auto& [change, failure] :
       {std::pair{found.work_differs ? "" : how_work_changed(then, now), Outcome::changed},
        {how_check_weakened(then, now), Outcome::weaker}}) {
    if (change.empty()) continue;
    found.changed_terms.push_back(change);
    if (!found.is_accepted) found.outcome = std::min(found.outcome, failure);
  }
}

findings::Difference compare_pair(const Result& before, const Result& after, const Run& run,
                                  const GateRules& rules, double risk) {
  findings::Difference found{
      .label = after.label,
      .outcome = Outcome::uncompared,
      .why_no_ratio = why_unranked(std::array{&before, &after}),
      .same_shader = !after.same_as.empty(),
      .is_accepted = rules.accepts(after.name),
      .unverified = before.status == Status::unverified || after.status == Status::unverified};
  found.work_differs = !found.why_no_ratio.empty() && !found.is_accepted;
  if (found.work_differs) {
    found.outcome = Outcome::changed;
  } else if (found.paired = paired_ratio(before, after, risk); found.paired) {
    found.is_fine = found.paired->ratio.is_within(finest_for(rules, run.device));
    found.jump_ns = jump_that_explains(found, before, run.device);
    found.outcome =
        found.same_shader ? Outcome::same : classify(found.paired->ratio, rules.threshold);
    if (found.jump_ns && found.outcome != Outcome::same) found.outcome = Outcome::inconclusive;
  } else {
    found.why_no_ratio = why_no_ratio(before, after);
    if (before.passed() && !after.passed() && !found.is_accepted) found.outcome = Outcome::missing;
    if (after.failed()) found.outcome = Outcome::failing;
  }
  if (found.outcome == Outcome::slower) found.threshold_passed = rules.threshold;
  if (before.passed() && after.passed())
    hold_to_the_same_terms(terms_of(before, run), terms_of(after, run), found);
  return found;
}

/// Shaders are matched in the order of their dispatches.
findings::StatChanges stat_changes(const Result& before, const Result& after) {
  const auto then = group_by(before.shader_stats, &ShaderStat::shader);
  const auto now = group_by(after.shader_stats, &ShaderStat::shader);
  findings::StatChanges found{after.label, then.size(), now.size()};
  for (std::size_t shader = 0; then.size() == now.size() && shader < now.size(); ++shader) {
    for (const ShaderStat& stat : now[shader]) {
      const auto old = std::ranges::find(then[shader], stat.name, &ShaderStat::name);
      if (old == then[shader].end() || old->value == stat.value || !as_number(stat.value)) continue;
      found.changes.push_back({now.size() > 1 ? stat.name + " of " + stat.shader : stat.name,
                               as_number(old->value).value_or(0), *as_number(stat.value)});
    }
  }
  return found;
}

}  // namespace

bool needs_more_turns(Turns turns, const GateRules& rules, std::size_t pairs,
                      const DeviceInfo& device) {
  const Ratio ratio =
      estimate_paired_ratio(turns[0], turns[1], risk_in_all / static_cast<double>(pairs));
  const double finest = finest_for(rules, device);
  const bool straddles_threshold =
      ratio.low < 1 + rules.threshold && ratio.high > 1 + rules.threshold;
  return !is_settled(ratio, finest) || (straddles_threshold && rules.threshold >= finest);
}

AbOutcome compare_pairs(const Run& run, const std::string& probe, const GateRules& rules) {
  std::vector<const Result*> sides = addresses_of(run.results);
  std::erase_if(sides, [&](const Result* result) { return result->probe != probe; });
  const auto pairs = group_by(sides, &Result::label);
  AbOutcome all;
  for (const std::vector<const Result*>& pair : pairs) {
    const Result& before = *pair.at(0);
    const Result& after = *pair.at(1);
    const findings::Difference found =
        compare_pair(before, after, run, rules, risk_in_all / static_cast<double>(pairs.size()));
    all.any_timed = all.any_timed || found.paired || found.work_differs;
    all.any_fails = all.any_fails || rules.fails(found.outcome);
    all.verdicts.push_back(verdict_of(probe, after.label + "/difference", {found}));
    if (!before.shader_stats.empty() && !after.shader_stats.empty())
      all.verdicts.push_back(
          verdict_of(probe, after.label + "/shader-stats", {stat_changes(before, after)}));
  }
  return all;
}

}  // namespace vkbench::analysis
