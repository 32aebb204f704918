#include "report/terminal/sweep_bars.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::string sweep_name(const Result* result) {
  const std::size_t size_end = result->label.find('/');
  return result->variant + (size_end == std::string::npos ? "" : result->label.substr(size_end));
}

std::uint64_t working_set(const Result* result) { return result->time->working_set_bytes; }

/// `share` is from 0 to 1.
std::string block_bar(double share) {
  constexpr std::array partial{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  constexpr double columns = 32;
  const auto eighths = static_cast<std::size_t>(std::max(1.0, std::round(share * columns * 8)));
  std::string bar;
  for (std::size_t whole = 0; whole < eighths / 8; ++whole) bar += "█";
  return bar + partial.at(eighths % 8);
}

}  // namespace

std::vector<SizeSweep> size_sweeps(std::span<const Result* const> results) {
  std::vector<const Result*> sized;
  std::ranges::copy_if(results, std::back_inserter(sized), [](const Result* result) {
    return result->time && working_set(result) > 0;
  });
  std::vector<SizeSweep> sweeps;
  for (std::vector<const Result*>& steps : group_by(sized, sweep_name)) {
    std::ranges::sort(steps, {}, working_set);
    if (working_set(steps.front()) < working_set(steps.back()))
      sweeps.push_back({sweep_name(steps.front()), std::move(steps)});
  }
  return sweeps;
}

std::string sweep_bars(std::span<const Result> results, const Palette& palette) {
  std::vector<const Result*> timed;
  for (const Result& result : results)
    if (result.time && result.time->summary.median_ns > 0) timed.push_back(&result);

  constexpr auto left = Grid::Align::left;
  Grid grid({{"sweep", left}, {"", left}, {""}, {"", left}});
  for (const std::vector<const Result*>& steps : group_by(timed, &Result::variant)) {
    // A label that only adds to another, as 64x64/sparse/concurrent does, is no step of a sweep.
    if (steps.size() < 2 || steps[1]->label.starts_with(steps[0]->label + '/')) continue;
    const bool rated = std::ranges::all_of(steps, [](auto* step) { return has_rate(*step); });
    const auto figure = [&](const Result* step) {
      return rated ? rate_of(*step)->per_second : step->time->summary.median_ns;
    };
    const double longest = figure(std::ranges::max(steps, {}, figure));
    for (const Result* step : steps)
      grid.add({{{step == steps.front() ? step->variant : ""},
                 {step->label},
                 {rated ? format_rate(*rate_of(*step)) : format_duration(figure(step))},
                 {block_bar(figure(step) / longest), Style::dim}}});
  }
  const std::string bars = grid.render(palette);
  return bars.empty() ? "" : '\n' + bars;
}

}  // namespace vkbench::report
