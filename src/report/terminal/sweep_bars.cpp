#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/ranking/sweeps.hpp"
#include "base/group_by.hpp"
#include "report/summary.hpp"
#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string sweep_bars(std::span<const Result> results, const Palette& palette) {
  constexpr auto left = Grid::Align::left;
  Grid grid({{"sweep", left}, {"", left}, {""}, {"", left}});
  for (const analysis::Sweep& sweep : analysis::variant_sweeps(addresses_of(results))) {
    const std::vector<const Result*>& steps = sweep.steps;
    analysis::RateField rate = analysis::telling_rate(steps);
    if (!std::ranges::all_of(steps, [&](auto* step) { return rate_of(*step, rate).has_value(); }))
      rate = nullptr;
    const auto figure = [&](const Result* step) {
      return rate != nullptr ? rate_of(*step, rate)->per_second : step->time->summary.median_ns;
    };
    const double longest = figure(std::ranges::max(steps, {}, figure));
    for (const Result* step : steps)
      grid.add(
          {{{step == steps.front() ? sweep.name : ""},
            {step->label},
            {rate != nullptr ? format_rate(*rate_of(*step, rate)) : format_duration(figure(step))},
            {block_bar(figure(step) / longest, 32), Style::dim}}});
  }
  const std::string bars = grid.render(palette);
  return bars.empty() ? "" : '\n' + bars;
}

}  // namespace vkbench::report
