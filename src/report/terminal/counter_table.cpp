#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {

std::string counter_table(const Result& result, const Palette& palette) {
  constexpr std::size_t indent = 6;
  constexpr auto left = Align::left;
  const auto figure = [](std::optional<double> value) {
    return value ? format_figure(*value) : "";
  };

  Table counters{{{"counter", left}, {"value"}, {"", left}, {"per second"}, {"per item"}}};
  for (const auto* list : {&result.counters, &result.counter_ratios})
    for (const Counter& counter : *list)
      counters.rows.push_back({{{counter.name},
                                {format_value(counter.value)},
                                {counter.unit == "count" ? "" : counter.unit},
                                {figure(counter.per_second)},
                                {figure(counter.per_item)}}});

  Table stats{{{"shader", left}, {"statistic", left}, {"value"}}};
  for (const ShaderStat& stat : result.shader_stats)
    stats.rows.push_back({{{stat.shader, Style::dim}, {stat.name}, {format_value(stat.value)}}});
  return grid_text(counters, palette, Detail::full, indent) +
         grid_text(stats, palette, Detail::full, indent);
}

}  // namespace vkbench::report
