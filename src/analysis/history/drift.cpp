#include "analysis/history/drift.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stats/distributions.hpp"
#include "stats/statistics.hpp"

// A step is judged against the noise that is expected of a device, which can hide a slow rise
// altogether. So drift is found from the order of the runs alone, by the Mann-Kendall trend test.
namespace vkbench::analysis {
namespace {

using Logs = std::span<const double>;

double mean_log(Logs logs) {
  return std::reduce(logs.begin(), logs.end()) / static_cast<double>(logs.size());
}

double squared_error(Logs logs) {
  const double mean = mean_log(logs);
  double sum = 0;
  for (const double log : logs) sum += (log - mean) * (log - mean);
  return sum;
}

/// Slow drift shows as steps too. A true step fits two levels better than a straight line.
bool is_true_step(Logs logs, std::size_t at) {
  const auto count = static_cast<double>(logs.size());
  double moment = 0;
  for (std::size_t run = 0; run < logs.size(); ++run)
    moment += (static_cast<double>(run) - (count - 1) / 2) * logs[run];
  const double of_line = squared_error(logs) - 12 * moment * moment / (count * (count * count - 1));
  return squared_error(logs.first(at)) + squared_error(logs.subspan(at)) + 1e-9 < of_line;
}

/// The runs from one true step to the next.
std::vector<Logs> stretches_of(Logs logs, std::span<const LevelStep> steps) {
  std::vector<Logs> stretches;
  std::size_t start = 0;
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const std::size_t first = index > 0 ? steps[index - 1].run : 0;
    const std::size_t last = index + 1 < steps.size() ? steps[index + 1].run : logs.size();
    const std::size_t at = steps[index].run;
    if (!is_true_step(logs.subspan(first, last - first), at - first)) continue;
    stretches.push_back(logs.subspan(start, at - start));
    start = at;
  }
  stretches.push_back(logs.subspan(start));
  return stretches;
}

/// The value at `run` of the Theil-Sen line through `logs`, which one odd run cannot tilt.
double line_at(Logs logs, std::size_t run) {
  std::vector<double> slopes;
  for (std::size_t later = 1; later < logs.size(); ++later)
    for (std::size_t earlier = 0; earlier < later; ++earlier)
      slopes.push_back((logs[later] - logs[earlier]) / static_cast<double>(later - earlier));
  const double slope = slopes.empty() ? 0 : median(std::move(slopes));
  std::vector<double> moved(logs.size());
  for (std::size_t each = 0; each < logs.size(); ++each)
    moved[each] = logs[each] + slope * (static_cast<double>(run) - static_cast<double>(each));
  return median(std::move(moved));
}

/// The first level and the last. Each is from the runs at its own end, since a rise can flatten.
std::pair<double, double> ends_of(Logs logs) {
  const std::size_t count = std::min(logs.size(), std::clamp<std::size_t>(logs.size() / 3, 5, 30));
  return {line_at(logs.first(count), 0), line_at(logs.last(count), count - 1)};
}

}  // namespace

std::optional<Drift> find_drift(std::span<const Readings> runs, std::span<const LevelStep> steps,
                                double threshold, double risk) {
  if (runs.empty()) return std::nullopt;
  const bool over_canary = std::ranges::all_of(runs, all_over_canary);
  std::vector<double> times;
  std::vector<double> logs;  // Log times, with the host's speed divided out where it can be
  for (const Readings run : runs) {
    times.push_back(std::log(typical_ns(run)));
    double sum = 0;
    for (const Reading& one : run) sum += over_canary ? one.over_canary->value : one.time.value;
    logs.push_back(sum / static_cast<double>(run.size()));
  }

  const std::vector<Logs> stretches = stretches_of(logs, steps);
  double rises = 0;  // Rises less falls, among all pairs of runs within a stretch
  double variance = 0;
  double crept = 0;
  for (const Logs stretch : stretches) {
    for (std::size_t later = 1; later < stretch.size(); ++later)
      for (const double earlier : stretch.first(later))
        rises += stretch[later] > earlier ? 1 : stretch[later] < earlier ? -1 : 0;
    const auto count = static_cast<double>(stretch.size());
    variance += count * (count - 1) * (2 * count + 5) / 18;
    const auto [first, last] = ends_of(stretch);
    crept += last - first;
  }
  constexpr double as_normal = 1e6;  // Degrees of freedom
  const Logs last = stretches.back();
  const double change = ends_of(last).second - ends_of(stretches.front()).first;
  const double direction = rises > 0 ? 1 : -1;
  if (std::abs(rises) - 1 <= student_t(as_normal, risk) * std::sqrt(variance) ||
      std::min(direction * crept, direction * change) <= std::log1p(threshold))
    return std::nullopt;
  return Drift{std::exp(change), std::exp(ends_of(Logs(times).last(last.size())).second)};
}

}  // namespace vkbench::analysis
