#include <algorithm>

#include "analysis/ranking/sweeps.hpp"
#include "base/group_by.hpp"
#include "report/summary.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

/// True if the two differ at most in their input, which the table of best kernels compares.
bool has_shape_of(const Result& one, const Result& other) {
  const auto shape = [](CaseAxes axes) {
    std::erase_if(axes, [](const CaseAxis& axis) { return axis.kind == CaseAxis::Kind::input; });
    return axes;
  };
  return shape(one.axes) == shape(other.axes);
}

}  // namespace

std::string sweep_bars(std::span<const Result> results, const Palette& palette) {
  Table table{{{"sweep", Align::left}, {"", Align::left}, {""}, {"", Align::left}}};
  for (const analysis::Sweep& sweep : analysis::variant_sweeps(addresses_of(results))) {
    const std::vector<const Result*>& steps = sweep.steps;
    if (std::ranges::all_of(steps, [&](auto* step) { return has_shape_of(*step, *steps.front()); }))
      continue;
    analysis::RateField rate = analysis::telling_rate(steps);
    if (!std::ranges::all_of(steps, [&](auto* step) { return rate_of(*step, rate).has_value(); }))
      rate = nullptr;
    const auto figure = [&](const Result* step) {
      return rate != nullptr ? rate_of(*step, rate)->per_second : step->time->summary.median_ns;
    };
    const double longest = figure(std::ranges::max(steps, {}, figure));
    for (const Result* step : steps)
      table.rows.push_back(
          {{{step == steps.front() ? sweep.name : ""},
            {step->label},
            {rate != nullptr ? format_rate(*rate_of(*step, rate)) : format_duration(figure(step))},
            {"", Style::dim, figure(step) / longest}}});
  }
  const std::string bars = grid_text(table, palette);
  return bars.empty() ? "" : '\n' + bars;
}

}  // namespace vkbench::report
