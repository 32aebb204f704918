#include <fmt/core.h>

#include "analysis/sweeps.hpp"
#include "core/group_by.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

struct Curve {
  analysis::Sweep sweep;
  std::size_t run;
};

std::vector<Curve> curves_of(const std::vector<Shown>& cases) {
  std::vector<Curve> curves;
  for (const std::vector<Shown>& of_run : group_by(cases, &Shown::run)) {
    std::vector<const Result*> results;
    std::ranges::transform(of_run, std::back_inserter(results), &Shown::result);
    for (analysis::Sweep& sweep : analysis::size_sweeps(results))
      curves.push_back({std::move(sweep), of_run.front().run});
  }
  return curves;
}

/// The unit of the curve's rates, or nothing if it has times alone.
std::string rate_unit(const Curve& curve) {
  const std::optional<Rate> rate = rate_of(*curve.sweep.steps.front());
  return rate ? rate->unit : "";
}

/// The curves share a unit. A lone run gets a colour for each variant, and several get one each.
Chart sweep_chart(std::string title, const std::vector<Curve>& curves, bool rates, bool lone_run) {
  Chart chart{std::move(title), size_axis("working set"),
              rates ? number_axis('G' + rate_unit(curves.front()) + "/s", Axis::Scale::log10)
                    : duration_axis("median", Axis::Scale::log10)};
  for (const auto& [sweep, run] : curves) {
    Series series{lone_run ? sweep.name : run_letter(run), lone_run ? chart.series.size() : run};
    for (const Result* step : sweep.steps) {
      const double median_ns = step->time->summary.median_ns;
      const std::optional<Rate> rate = rate_of(*step);
      series.points.push_back({static_cast<double>(step->time->working_set_bytes),
                               rates ? rate.value_or(Rate{}).per_second / 1e9 : median_ns,
                               fmt::format("{}: {}{}", step->name, format_duration(median_ns),
                                           rate ? ", " + format_rate(*rate) : "")});
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

}  // namespace

std::string sweep_figures(const std::vector<Shown>& cases, std::size_t runs) {
  const std::vector<Curve> curves = curves_of(cases);
  if (curves.empty()) return "";
  std::string html;
  if (const std::size_t first = curves.front().run; first != curves.back().run) {
    for (const auto& named : group_by(curves, [](const Curve& curve) { return curve.sweep.name; }))
      html += chart_figure(
          sweep_chart(named.front().sweep.name, named, !rate_unit(named.front()).empty(), false));
    return html;
  }
  const std::string whose = runs > 1 ? " in " + run_letter(curves.front().run) : "";
  for (const std::vector<Curve>& alike : group_by(curves, rate_unit)) {
    if (!rate_unit(alike.front()).empty())
      html += chart_figure(sweep_chart("Throughput" + whose, alike, true, true));
    html += chart_figure(sweep_chart("Time" + whose, alike, false, true));
  }
  return html;
}

std::string canary_figures(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    Series kept{"kept rounds", index, Series::Mark::points};
    Series dropped{"dropped rounds", index + 1, Series::Mark::rings};
    for (const Result& result : run.results) {
      if (!result.time) continue;
      for (const Round& round : result.time->rounds)
        if (const std::optional<double> worse =
                std::max(round.canary_before_ns, round.canary_after_ns))
          (round.kept ? kept : dropped).points.push_back({round.start_ns, *worse, result.name});
    }
    html += chart_figure(
        {fmt::format("{}{}{}", runs.size() > 1 ? run_letter(index) + ": " : "", run.device.name,
                     run.device.is_software() ? ", where it is mostly noise" : ""),
         duration_axis("since the run began", Axis::Scale::linear),
         duration_axis("canary", Axis::Scale::linear),
         {std::move(kept), std::move(dropped)}});
  }
  return html;
}

}  // namespace vkbench::report
