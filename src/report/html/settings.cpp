#include <fmt/core.h>

#include "analysis/ranking/shortlist.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/text.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

Chart setting_chart(const SearchedSetting& setting) {
  const auto value_at = [&setting](double place) {
    const auto index = static_cast<std::size_t>(place);
    return index < setting.values.size() ? exact_value(setting.values[index].value) : "";
  };
  Chart chart{fmt::format("{}: up to {}x the time", setting.name,
                          format_figure(analysis::weight_of(setting))),
              {setting.name, Axis::Scale::index, value_at},
              duration_axis("time", Axis::Scale::linear),
              {{"the fastest", 0}, {"the median", 1, Series::Line::dashed, Series::Mark::ring}}};
  for (const SettingEffect& effect : setting.values) {
    const auto place = static_cast<double>(&effect - setting.values.data());
    chart.x.also_covers.push_back(place);
    for (const auto& [series, ns] : {std::pair{0, effect.best_ns}, {1, effect.typical_ns}})
      if (ns)
        chart.series[series].points.push_back(
            {place, *ns,
             fmt::format("{}={}: {}, {} of {}", setting.name, value_at(place), format_duration(*ns),
                         chart.series[series].name, effect.timed)});
  }
  return chart;
}

}  // namespace

std::string settings_html(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Search& search : runs[run].run.searches) {
      if (search.winner.empty()) continue;
      std::string lines;
      for (const std::string& line : search.lines) lines += html_text(line) + '\n';
      std::vector<SearchedSetting> settings = analysis::confirmed_settings(search, runs[run].run);
      std::ranges::stable_sort(settings, std::greater(), analysis::weight_of);
      std::string figures;
      for (const SearchedSetting& setting : settings)
        figures += chart_figure(setting_chart(setting));
      const bool is_alone = runs.size() == 1 && runs[run].run.searches.size() == 1;
      const std::string title = name_html(titled(search.label, run, runs.size()));
      const std::string part = figure_grid(figures) + "<pre>" + lines + "</pre>";
      html += is_alone ? part : folded(title, part);
    }
  }
  if (html.empty()) return "";
  return R"(<p class="aside">The setting that matters most comes first. For each of its values, a chart shows )"
         "the fastest and the median of the combinations tried, and lower is faster. To use the "
         "winner, copy the text under the charts.</p>" +
         html;
}

}  // namespace vkbench::report
