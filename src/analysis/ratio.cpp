#include "analysis/ratio.hpp"

#include <algorithm>
#include <cmath>

#include "core/distributions.hpp"
#include "core/statistics.hpp"

// Everything here is in logarithms, where noise is a share of the time and a ratio is a difference.
namespace vkbench::analysis {
namespace {

constexpr std::size_t fewest_telling_rounds = 3;
constexpr double error_without_rounds = 0.1;
constexpr double weight_of_expectation = 2;  // In degrees of freedom

double square(double value) { return value * value; }

/// The standard error of a median, from the rounds: samples within one are not independent.
double round_error(const std::vector<Round>& rounds) {
  if (rounds.size() < fewest_telling_rounds) return error_without_rounds;
  std::vector<double> logs;
  logs.reserve(rounds.size());
  for (const Round& round : rounds)
    logs.push_back(std::log(std::max(round.median_ns, shortest_ns)));
  const Summary summary = summarize(std::move(logs));
  return (summary.interval_high_ns - summary.interval_low_ns) / 4;
}

}  // namespace

std::vector<Round> kept_rounds(const Time& time) {
  std::vector<Round> rounds;
  std::ranges::copy_if(time.rounds, std::back_inserter(rounds), &Round::kept);
  if (!rounds.empty()) return rounds;
  if (time.samples_ns.empty()) return {{.median_ns = time.summary.median_ns, .count = 1}};

  const std::ptrdiff_t samples = std::ssize(time.samples_ns);
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(samples, 10);
  const auto edge = [&](std::ptrdiff_t at) {
    return time.samples_ns.begin() + at * samples / count;
  };
  for (std::ptrdiff_t index = 0; index < count; ++index)
    rounds.push_back({.median_ns = median({edge(index), edge(index + 1)}),
                      .count = static_cast<std::uint64_t>(edge(index + 1) - edge(index))});
  return rounds;
}

double typical_ns(Times times) {
  const double first = times.front()->summary.median_ns;
  double sum = 0;
  for (const Time* time : times) sum += std::log(time->summary.median_ns / first);
  return first * std::exp(sum / static_cast<double>(times.size()));
}

Ratio estimate_ratio(Times before, Times after, double process_spread, double risk) {
  const auto processes = static_cast<double>(before.size() + after.size());
  double within = 0;
  double within_freedom = 0;
  double between = 0;
  for (const Times side : {before, after}) {
    const double typical = typical_ns(side);
    for (const Time* time : side) {
      const std::vector<Round> rounds = kept_rounds(*time);
      within += square(round_error(rounds)) / processes;
      within_freedom += static_cast<double>(std::max(rounds.size(), fewest_telling_rounds) - 1);
      between += square(std::log(time->summary.median_ns / typical));
    }
  }
  // One process's variance: what was expected of it, pooled with what was seen between processes.
  const double between_freedom = processes - 2;
  const double weights = weight_of_expectation + between_freedom;
  const double assumed = square(process_spread) * weight_of_expectation / weights;
  within *= weight_of_expectation / weights;
  between /= weights;
  const double variance = assumed + within + between;

  // Satterthwaite's rule for the degrees of freedom of a sum.
  const double doubt =
      square(within) / within_freedom + square(between) / std::max(between_freedom, 1.0);
  const double freedom = square(variance) / std::max(doubt, square(variance) / 200);
  const double error = std::sqrt(variance / static_cast<double>(before.size()) +
                                 variance / static_cast<double>(after.size()));
  const double margin = std::exp(std::min(student_t(freedom, risk) * error, 100.0));
  const double ratio = typical_ns(after) / typical_ns(before);
  return {ratio, ratio / margin, ratio * margin};
}

double process_spread(bool on_host_cores, Clock clock, bool host_was_busy) {
  // docs/ci.md has the rates of false alarms that these give.
  if (on_host_cores) return host_was_busy ? 0.12 : 0.08;
  return clock == Clock::device ? 0.005 : 0.04;
}

}  // namespace vkbench::analysis
