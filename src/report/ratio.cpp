#include "report/ratio.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "core/statistics.hpp"
#include "report/summary.hpp"

// Everything here is in logarithms, where noise is a share of the time and a ratio is a difference.
namespace vkbench::report {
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

double student_t(double degrees_of_freedom, double risk) {
  // With t = sqrt(n) / tan(a), the density is proportional to sin(a)^(n - 1), from the tail
  // inwards.
  constexpr std::size_t steps = 512;
  constexpr double step = std::numbers::pi / 2 / steps;
  std::array<double, steps> density{};
  for (std::size_t at = 0; at < steps; ++at)
    density[at] =
        std::pow(std::sin((static_cast<double>(at) + 0.5) * step), degrees_of_freedom - 1);
  double tail = risk * std::accumulate(density.begin(), density.end(), 0.0);
  std::size_t at = 0;
  for (; at + 1 < steps && tail > density[at]; ++at) tail -= density[at];
  return std::sqrt(degrees_of_freedom) /
         std::tan((static_cast<double>(at) + tail / density[at]) * step);
}

}  // namespace vkbench::report
