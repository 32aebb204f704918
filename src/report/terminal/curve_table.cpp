#include <fmt/core.h>

#include <algorithm>

#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (place == names.size()) names.push_back(name);
  return place;
}

std::optional<double> bandwidth_of(const Result& result) {
  return result.throughput ? result.throughput->bytes_per_s : std::nullopt;
}

std::string checks_text(std::span<const Result> sweep) {
  const auto runs = [](const Result& result) {
    return result.check.value_or(Check{}).runs.value_or(0);
  };
  const std::uint64_t fewest = runs(*std::ranges::min_element(sweep, {}, runs));
  return fewest == 0 ? "verified" : fmt::format("checked in {} runs or more", fewest);
}

}  // namespace

std::optional<std::string> curve_table(std::span<const Result> sweep, const Palette& palette) {
  std::vector<std::string> sizes;
  std::vector<std::string> variants;
  std::vector<Grid::Column> columns{{"working set"}};
  for (const Result& result : sweep) {
    if (!result.time || !result.counters.empty() || !result.shader_stats.empty())
      return std::nullopt;
    place_in(sizes, result.label);
    if (place_in(variants, result.variant) + 1 == columns.size())
      columns.push_back({result.variant + (bandwidth_of(result) ? " GB/s" : "")});
  }
  if (sizes.size() < 2) return std::nullopt;

  std::vector<Grid::Row> rows(sizes.size(), {std::vector<Grid::Cell>(columns.size())});
  for (const Result& result : sweep) {
    std::vector<Grid::Cell>& cells = rows[place_in(sizes, result.label)].cells;
    const std::optional<double> bandwidth = bandwidth_of(result);
    cells.front().text = result.label;
    cells[1 + place_in(variants, result.variant)].text =
        bandwidth ? format_figure(*bandwidth / 1e9)
                  : format_duration(result.time->summary.median_ns);
  }
  Grid grid(std::move(columns));
  for (Grid::Row& row : rows) grid.add(std::move(row));
  return palette.paint(printable(sweep.front().probe), Style::bold) +
         palette.paint("  medians, each " + checks_text(sweep), Style::dim) + '\n' +
         grid.render(palette);
}

}  // namespace vkbench::report
