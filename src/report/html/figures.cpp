#include <fmt/core.h>

#include "analysis/ranking/sweeps.hpp"
#include "analysis/roofline/memory_curve.hpp"
#include "base/group_by.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

struct Curve {
  analysis::Sweep sweep;
  std::size_t run;
  analysis::RateField rate;
};

std::vector<Curve> curves_of(const std::vector<Shown>& cases) {
  std::vector<Curve> curves;
  const analysis::RateField rate = analysis::telling_rate(results_of(cases));
  for (const std::vector<Shown>& of_run : group_by(cases, &Shown::run))
    for (analysis::Sweep& sweep : analysis::size_sweeps(results_of(of_run)))
      curves.push_back({std::move(sweep), of_run.front().run, rate});
  return curves;
}

/// The unit of the curve's rates, or nothing if it has times alone.
std::string rate_unit(const Curve& curve) {
  return rate_of(*curve.sweep.steps.front(), curve.rate).value_or(Rate{}).unit;
}

/// The CPU's lines are dashed, and those past the end of the palette have other marks.
Series variant_series(const analysis::Sweep& sweep, std::size_t index) {
  const bool on_cpu = sweep.steps.front()->on == Processor::cpu;
  return {sweep.name + (on_cpu ? " (CPU)" : ""), index,
          on_cpu ? Series::Line::dashed : Series::Line::solid,
          index < palette_size ? Series::Mark::dot : Series::Mark::ring};
}

/// The curves must share a unit. Colours tell the variants of a lone run apart, or else the runs.
Chart sweep_chart(std::string title, std::span<const Curve> curves, bool rates, bool lone_run) {
  Chart chart{
      std::move(title), size_axis("working set"),
      rates ? rate_axis(rate_unit(curves.front())) : duration_axis("median", Axis::Scale::log10)};
  for (const auto& [sweep, run, field] : curves) {
    Series series =
        lone_run ? variant_series(sweep, chart.series.size()) : Series{run_letter(run), run};
    for (const Result* step : sweep.steps) {
      const double median_ns = step->time->summary.median_ns;
      const std::optional<Rate> rate = rate_of(*step, field);
      series.points.push_back({static_cast<double>(step->time->working_set_bytes),
                               rates ? rate.value_or(Rate{}).per_second / 1e9 : median_ns,
                               fmt::format("{}: {}{}", step->name, format_duration(median_ns),
                                           rate ? ", " + format_rate(*rate) : "")});
    }
    chart.series.push_back(std::move(series));
  }
  return chart;
}

/// One variant's GB/s, or else its times, in order of size. A lone point makes no curve.
std::vector<Point> curve_points(const std::vector<Shown>& steps) {
  std::vector<Point> points;
  for (const Shown& shown : steps) {
    const Result& step = *shown.result;
    if (!step.time || !analysis::is_on_memory_curve(step)) continue;
    const double rate = analysis::speed_of(step, &Throughput::bytes_per_s).value_or(0) / 1e9;
    const double ns = step.time->summary.median_ns;
    const std::string figure = rate > 0 ? format_rate({rate * 1e9, "B"}) : format_duration(ns);
    points.push_back({analysis::curve_size(step), rate > 0 ? rate : ns, step.name + ": " + figure});
  }
  std::ranges::sort(points, {}, &Point::x);
  if (points.size() == 1) points.clear();
  return points;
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
  const auto title = [&](const char* what) { return titled(what, curves.front().run, runs); };
  for (const std::vector<Curve>& alike : group_by(curves, rate_unit)) {
    // Each chart gets only as many lines as can be told apart.
    for (std::span<const Curve> rest = alike; !rest.empty();) {
      const auto some = rest.first(std::min(rest.size(), 2 * palette_size));
      rest = rest.subspan(some.size());
      if (!rate_unit(some.front()).empty())
        html += chart_figure(sweep_chart(title("Throughput"), some, true, true));
      html += chart_figure(sweep_chart(title("Time"), some, false, true));
    }
  }
  return html;
}

std::string cache_figures(const std::vector<Shown>& cases, std::size_t runs) {
  const auto variant_of = [](const Shown& shown) { return shown.result->variant; };
  std::string html;
  Chart latency{"Latency", size_axis("working set"),
                duration_axis("one load", Axis::Scale::linear)};
  for (const std::vector<Shown>& of_run : group_by(cases, &Shown::run)) {
    const std::size_t run = of_run.front().run;
    Chart bandwidth{titled("Bandwidth", run, runs), size_axis("working set"), rate_axis("B")};
    for (const std::vector<Shown>& steps : group_by(of_run, variant_of)) {
      if (steps.front().result->role == CaseRole::latency)
        latency.series.push_back({.name = runs > 1 ? run_letter(run) : "",
                                  .colour = run,
                                  .points = curve_points(steps)});
      else
        bandwidth.series.push_back({.name = variant_of(steps.front()),
                                    .colour = bandwidth.series.size(),
                                    .points = curve_points(steps)});
    }
    html += chart_figure(bandwidth);
  }
  return html + chart_figure(latency);
}

std::string canary_figures(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    Series kept{"kept rounds", index, Series::Line::none};
    Series dropped{"dropped rounds", index + 1, Series::Line::none, Series::Mark::ring};
    for (const Result& result : run.results) {
      if (!result.time) continue;
      for (const Round& round : result.time->rounds)
        if (const std::optional<double> worse =
                std::max(round.canary_before_ns, round.canary_after_ns))
          (round.kept ? kept : dropped).points.push_back({round.start_ns, *worse, result.name});
    }
    html += chart_figure(
        {fmt::format("{}{}", runs.size() > 1 ? run_letter(index) + ": " : "", run.device.name),
         duration_axis("since the run began", Axis::Scale::linear),
         duration_axis("canary", Axis::Scale::linear),
         {std::move(kept), std::move(dropped)}});
  }
  return html;
}

}  // namespace vkbench::report
