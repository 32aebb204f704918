#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string counter_table(const Result& result, const Palette& palette) {
  constexpr std::size_t indent = 6;
  constexpr auto left = Grid::Align::left;
  const auto figure = [](std::optional<double> value) {
    return value ? format_figure(*value) : "";
  };

  Grid counters({{"counter", left}, {"value"}, {"", left}, {"per second"}, {"per item"}});
  for (const auto* list : {&result.counters, &result.counter_ratios})
    for (const Counter& counter : *list)
      counters.add({{{counter.name},
                     {format_value(counter.value)},
                     {counter.unit == "count" ? "" : counter.unit},
                     {figure(counter.per_second)},
                     {figure(counter.per_item)}}});

  Grid stats({{"shader", left}, {"statistic", left}, {"value"}});
  for (const ShaderStat& stat : result.shader_stats)
    stats.add({{{stat.shader, Style::dim}, {stat.name}, {format_value(stat.value)}}});
  return counters.render(palette, indent) + stats.render(palette, indent);
}

}  // namespace vkbench::report
