#include <fmt/core.h>

#include <algorithm>

#include "report/summary.hpp"
#include "report/terminal/grid.hpp"
#include "report/terminal/parts.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

std::size_t place_in(std::vector<std::string>& names, const std::string& name) {
  const auto place = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (place == names.size()) names.push_back(name);
  return place;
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
  std::vector<Column> columns{{"working set"}};
  for (const Result& result : sweep) {
    if (!result.time || !result.counters.empty() || !result.shader_stats.empty())
      return std::nullopt;
    place_in(sizes, result.label);
    if (place_in(variants, result.variant) + 1 == columns.size())
      columns.push_back({result.variant});
  }
  if (sizes.size() < 2) return std::nullopt;

  std::vector<Row> rows(sizes.size(), {std::vector<Cell>(columns.size())});
  for (const Result& result : sweep) {
    std::vector<Cell>& cells = rows[place_in(sizes, result.label)].cells;
    const std::optional<Rate> bandwidth = rate_of(result, &Throughput::bytes_per_s);
    cells.front().text = result.label;
    cells[1 + place_in(variants, result.variant)].text =
        bandwidth ? format_rate(*bandwidth) : format_duration(result.time->summary.median_ns);
  }
  return palette.paint(printable(sweep.front().probe), Style::bold) +
         palette.paint("  medians, each " + checks_text(sweep), Style::dim) + '\n' +
         grid_text({std::move(columns), std::move(rows)}, palette);
}

}  // namespace vkbench::report
