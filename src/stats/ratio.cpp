#include "stats/ratio.hpp"

#include <array>
#include <cmath>
#include <numbers>

#include "stats/distributions.hpp"
#include "stats/statistics.hpp"
#include "vkbench/units.hpp"

// Everything here is in logarithms. docs/explanation/comparing.md explains the method.
namespace vkbench {
namespace {

/// What to expect of a time, beyond what its rounds show.
struct Expectation {
  double spread;     ///< The standard deviation between processes
  double tails;      ///< How far to trust that, in degrees of freedom: few make the tails heavy
  double drift;      ///< The standard deviation that neighbouring processes share
  double jumpy = 1;  ///< The share of cases that jump often
};

constexpr std::array expectations{
    Expectation{.spread = 0.005, .tails = 200, .drift = 0.0015, .jumpy = 0.1},  // Noise::gpu_clock
    Expectation{.spread = 0.03, .tails = 6, .drift = 0.01},                     // Noise::host_clock
    Expectation{.spread = 0.12, .tails = 30, .drift = 0.14}};                   // Noise::host_cores
constexpr Expectation over_canary_expectation{.spread = 0.07, .tails = 8, .drift = 0.035};

constexpr double weight_of_expectation = 2;  // Against the measured spread, in degrees of freedom

// Pairs cannot cancel where the driver has put each side's code.
constexpr double paired_margin = 1.001;

using Sides = std::array<Readings, 2>;

double square(double value) { return value * value; }

double mean_of(Readings side, const auto& figure) {
  double sum = 0;
  for (const Reading& reading : side) sum += figure(reading);
  return sum / static_cast<double>(side.size());
}

double count_of(const Sides& sides) {
  return static_cast<double>(sides[0].size() + sides[1].size());
}

/// Half the width of the interval for the difference of the sides' means. `figure` gives a LogTime.
double margin_of(const Sides& sides, const auto& figure, const Expectation& expected, Taken taken,
                 double risk) {
  double within = 0;
  double within_freedom = 0;
  double between = 0;
  double share = 0;  // The share of one process's variance that the difference has
  for (const Readings side : sides) {
    const double mean = mean_of(side, [&](const Reading& one) { return figure(one).value; });
    for (const Reading& reading : side) {
      within += square(figure(reading).error) / count_of(sides);
      within_freedom += reading.rounds - 1;
      between += square(figure(reading).value - mean);
    }
    share += 1 / static_cast<double>(side.size());
  }
  // One process's variance is what was expected of it, pooled with what was seen between processes.
  const double between_freedom = count_of(sides) - 2;
  share /= weight_of_expectation + between_freedom;
  within *= weight_of_expectation * share;
  between *= share;
  const double assumed = square(expected.spread) * weight_of_expectation * share +
                         (taken == Taken::in_turns ? 0 : 2 * square(expected.drift));
  const double variance = assumed + within + between;

  // Satterthwaite's rule for the degrees of freedom of a sum.
  const double doubt = square(assumed) / expected.tails + square(within) / within_freedom +
                       square(between) / std::max(between_freedom, 1.0);
  return std::min(student_t(square(variance) / doubt, risk) * std::sqrt(variance), 100.0);
}

/// A jump that struck some processes of a side is in the measured spread. This margin is for one
/// that struck all of one side and none of the other, unless there are too many processes for that.
double jump_margin(const Sides& sides, const Expectation& expected, double risk) {
  double chance = 2;
  for (const Readings side : sides)
    chance *= std::pow(static_cast<double>(side.size()) / count_of(sides), side.size());
  if (chance <= std::min(risk / expected.jumpy, risk_in_all)) return 0;
  return std::log1p(std::max(sides[0].front().jump_ns, sides[1].front().jump_ns) /
                    std::min(typical_ns(sides[0]), typical_ns(sides[1])));
}

double log_time(const Reading& reading) { return reading.time.value; }
double log_canary(const Reading& reading) {
  return reading.time.value - reading.over_canary->value;
}

/// How closely the case is sure to follow the canary, from 0 for not at all to 1 for in proportion.
/// It is the slope of one against the other within the sides, less twice its standard error.
double least_sensitivity(const Sides& sides) {
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (const Readings side : sides) {
    const double mean_x = mean_of(side, log_canary);
    const double mean_y = mean_of(side, log_time);
    for (const Reading& reading : side) {
      xx += square(log_canary(reading) - mean_x);
      xy += (log_canary(reading) - mean_x) * (log_time(reading) - mean_y);
      yy += square(log_time(reading) - mean_y);
    }
  }
  const double freedom = count_of(sides) - 3;
  if (freedom < 1 || xx < 1e-9) return 0;
  const double unexplained =
      std::max((yy - xy * xy / xx) / freedom, square(over_canary_expectation.spread));
  return std::clamp(xy / xx - 2 * std::sqrt(unexplained / xx), 0.0, 1.0);
}

/// The host's speed is divided out as far as the case is sure to follow it. The interval also
/// covers dividing it out in full.
Ratio ratio_over_canary(const Sides& sides, Taken taken, double risk) {
  const auto change = [&](auto figure) {
    return mean_of(sides[1], figure) - mean_of(sides[0], figure);
  };
  const double in_full = change(log_time) - change(log_canary);
  const double sure = change(log_time) - least_sensitivity(sides) * change(log_canary);
  const double margin = margin_of(
      sides, [](const Reading& one) { return *one.over_canary; }, over_canary_expectation, taken,
      risk);
  return {std::exp(sure), std::exp(std::min(sure, in_full) - margin),
          std::exp(std::max(sure, in_full) + margin)};
}

}  // namespace

std::string Ratio::interval_text() const {
  return format_figure(low) + " to " + format_figure(high);
}

Ratio estimate_ratio(Readings before, Readings after, Taken taken, double risk) {
  const Sides sides{before, after};
  if (taken != Taken::on_different_devices && std::ranges::all_of(sides, all_over_canary))
    return ratio_over_canary(sides, taken, risk);

  const Expectation& expected = expectations.at(
      static_cast<std::size_t>(std::max(before.front().noise, after.front().noise)));
  const double margin =
      std::exp(margin_of(
                   sides, [](const Reading& one) { return one.time; }, expected, taken, risk) +
               jump_margin(sides, expected, risk));
  const double ratio = typical_ns(after) / typical_ns(before);
  return {ratio, ratio / margin, ratio * margin};
}

double margin_across_processors(Readings one, Readings other, double risk) {
  // Compared with itself, a side has twice the variance that it brings here.
  const auto own_margin = [risk](Readings side) {
    const Expectation& expected = expectations.at(static_cast<std::size_t>(side.front().noise));
    const auto time = [](const Reading& reading) { return reading.time; };
    return margin_of({side, side}, time, expected, Taken::one_after_the_other, risk) /
           std::numbers::sqrt2;
  };
  return std::exp(std::hypot(own_margin(one), own_margin(other)));
}

Ratio estimate_paired_ratio(std::span<const double> before_ns, std::span<const double> after_ns,
                            double risk) {
  std::vector<double> ratios(std::min(before_ns.size(), after_ns.size()));
  for (std::size_t pair = 0; pair < ratios.size(); ++pair)
    ratios[pair] = std::max(after_ns[pair], shortest_ns) / std::max(before_ns[pair], shortest_ns);
  std::ranges::sort(ratios);
  const double ratio = percentile(ratios, 0.5);
  const std::optional<std::size_t> rank = running_median_interval_rank(ratios.size(), risk);
  if (!rank) return {ratio, 0, HUGE_VAL};
  return {ratio, ratios[*rank] / paired_margin, ratios[ratios.size() - 1 - *rank] * paired_margin};
}

}  // namespace vkbench
