#include "analysis/history/history.hpp"

#include <fmt/core.h>

#include <set>

#include "analysis/compare/disturbance.hpp"
#include "base/group_by.hpp"
#include "stats/steps.hpp"

namespace vkbench::analysis {
namespace {

/// A case in one of a history's runs.
struct Sample {
  std::size_t run;
  const RunDigest::Case* seen;
};

std::vector<std::string> coincidences_of(const LevelStep& step, const Sample& before,
                                         const Sample& after, std::span<const RunDigest> runs) {
  std::vector<std::string> found{how_work_changed(before.seen->terms, after.seen->terms),
                                 how_check_weakened(before.seen->terms, after.seen->terms),
                                 find_disturbance(step.before, step.after).cause};
  if (step.before.back().clock != step.after.front().clock)
    found.emplace_back("it is timed by another clock");
  for (const Change& change :
       find_changes({&runs[before.run].saved, 1}, {&runs[after.run].saved, 1}))
    found.push_back(change.text());
  std::erase(found, "");
  return found;
}

/// Files from several commands may take turns in one history. So a case is gone only if a later run
/// has one that it ran beside, or if it has been away for longer than ever before.
std::optional<std::size_t> gone_since(std::span<const Sample> samples,
                                      std::span<const RunDigest> runs) {
  std::vector<std::size_t> ran_in;
  for (const auto& [run, seen] : samples)
    if (!seen->skipped) ran_in.push_back(run);
  if (ran_in.empty()) return std::nullopt;
  std::set<std::string_view> companions;
  for (const RunDigest::Case& each : runs[ran_in.back()].cases) companions.insert(each.name);
  for (std::size_t run = ran_in.back() + 1; run < runs.size(); ++run)
    if (std::ranges::any_of(runs[run].cases,
                            [&](const auto& each) { return companions.contains(each.name); }))
      return run;
  std::size_t longest_gap = 0;
  for (std::size_t next = 1; next < ran_in.size(); ++next)
    longest_gap = std::max(longest_gap, ran_in[next] - ran_in[next - 1]);
  const bool is_overdue = longest_gap > 0 && ran_in.back() + longest_gap < runs.size();
  return is_overdue ? std::optional(ran_in.back() + longest_gap) : std::nullopt;
}

Trend trend_of(std::vector<Sample> samples, std::span<const RunDigest> runs, double threshold,
               double risk) {
  Trend trend{samples.front().seen->name, {}};
  trend.gone_since = gone_since(samples, runs);
  std::vector<Readings> timed;
  for (const auto& [run, seen] : samples) {
    trend.points.push_back({.run = run, .failed = seen->failed});
    if (seen->readings.empty()) continue;
    trend.points.back().ns = typical_ns(timed.emplace_back(seen->readings));
    trend.unverified = trend.unverified || !seen->terms.verified;
  }
  std::erase_if(samples, [](const Sample& one) { return one.seen->readings.empty(); });

  const std::vector<LevelStep> steps = find_steps(timed, threshold, risk);
  trend.drift = find_drift(timed, steps, threshold, risk);
  for (const LevelStep& step : steps) {
    const Sample& before = samples[step.run - 1];
    const Sample& after = samples[step.run];
    TrendStep& found = trend.steps.emplace_back(
        TrendStep{after.run, typical_ns(step.before), typical_ns(step.after), step.ratio});
    if (before.seen->shader_hash && after.seen->shader_hash)
      found.shaders_changed = before.seen->shader_hash != after.seen->shader_hash;
    found.coincidences = coincidences_of(step, before, after, runs);
  }
  return trend;
}

auto urgency_of(const Trend& trend) {
  double worst = trend.drift ? trend.drift->ratio : 0;
  for (const TrendStep& step : trend.steps) worst = std::max(worst, step.ratio.value);
  return std::pair(trend.fails_now(), worst);
}

History history_of(std::vector<RunDigest> runs, double threshold) {
  std::vector<Sample> all;
  for (std::size_t run = 0; run < runs.size(); ++run)
    for (const RunDigest::Case& seen : runs[run].cases) all.push_back({run, &seen});
  std::vector<std::vector<Sample>> cases =
      group_by(all, [](const Sample& one) { return std::string_view(one.seen->name); });
  History history{.runs = {}, .trends = {}, .threshold = threshold};
  const double risk = risk_in_all / static_cast<double>(std::max<std::size_t>(cases.size(), 1));
  for (std::vector<Sample>& samples : cases)
    history.trends.push_back(trend_of(std::move(samples), runs, threshold, risk));
  std::ranges::stable_sort(history.trends, std::greater{}, urgency_of);

  if (runs.size() > 1 && !start_time(runs.front().saved))
    history.warnings.push_back(fmt::format(
        "'{}' has no start time in ISO 8601; files without one come first, in the order given",
        runs.front().saved.path));
  for (RunDigest& run : runs) history.runs.push_back(std::move(run.saved));
  return history;
}

}  // namespace

std::vector<std::size_t> Trend::past_failures() const {
  std::vector<std::size_t> runs;
  for (const TrendPoint& point : points)
    if (point.failed && (!fails_now() || point.run < failing_since())) runs.push_back(point.run);
  return runs;
}

RunDigest digest_of(const SavedRun& saved) {
  const Run& run = saved.run;
  RunDigest digest;
  digest.saved.path = saved.path;
  Run& outline = digest.saved.run;
  outline.version = run.version;
  outline.started = run.started;
  outline.label = run.label;
  outline.options = run.options;
  outline.host = run.host;
  outline.device = run.device;
  digest.cases.reserve(run.results.size());
  for (const Result& result : run.results)
    digest.cases.push_back({result.name, result.failed(), result.status == Status::skipped,
                            terms_of(result, run), result.shader_hash,
                            readings_of(result, run.device)});
  return digest;
}

std::vector<History> trace_histories(std::vector<RunDigest> runs, double threshold) {
  std::ranges::stable_sort(runs, {}, [](const RunDigest& one) { return start_time(one.saved); });
  std::vector<std::vector<RunDigest>> devices;
  for (RunDigest& run : runs) {
    const auto same = std::ranges::find_if(devices, [&](const std::vector<RunDigest>& known) {
      return same_device(known.front().saved.run.device, run.saved.run.device);
    });
    (same == devices.end() ? devices.emplace_back() : *same).push_back(std::move(run));
  }
  std::vector<History> histories;
  histories.reserve(devices.size());
  for (std::vector<RunDigest>& of_device : devices)
    histories.push_back(history_of(std::move(of_device), threshold));
  return histories;
}

}  // namespace vkbench::analysis
