#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/memory_curve.hpp"
#include "analysis/roofline.hpp"
#include "core/group_by.hpp"
#include "core/names.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using analysis::curve_size;

double giga(const Result& result, std::optional<double> Throughput::* rate) {
  return result.throughput ? (*result.throughput.*rate).value_or(0) / 1e9 : 0;
}
double gigabytes_per_s(const Result& result) { return giga(result, &Throughput::bytes_per_s); }
double gigaops_per_s(const Result& result) { return giga(result, &Throughput::operations_per_s); }

std::string titled(std::string_view title, std::size_t run, std::size_t runs) {
  return fmt::format("{}{}", title, runs > 1 ? " in " + run_letter(run) : "");
}

/// The best GB/s at each size.
std::map<double, double> roof_in_gigabytes(const Run& run) {
  std::map<double, double> roof = analysis::bandwidth_roof(run.results);
  for (auto& [size, rate] : roof) rate /= 1e9;
  return roof;
}

/// A series for each probe. `place` gives a kernel's x and y.
void add_kernels(Chart& chart, const std::vector<const Result*>& kernels, auto place) {
  std::size_t colour = 1;
  for (const auto& of_probe : group_by(kernels, &Result::probe)) {
    Series series{of_probe.front()->probe, colour++, Series::Mark::points};
    for (const Result* kernel : of_probe) {
      const auto [x, y] = place(*kernel);
      series.points.push_back(
          {x, y,
           fmt::format("{}: {:.0f}% of the {} limit", kernel->name, 100 * kernel->roofline->share,
                       name_of(kernel->roofline->bound))});
    }
    chart.series.push_back(std::move(series));
  }
}

Chart bandwidth_chart(std::string title, const std::map<double, double>& roof,
                      const std::vector<const Result*>& kernels) {
  Chart chart{std::move(title), size_axis("working set"), number_axis("GB/s", Axis::Scale::log10)};
  Series& line = chart.series.emplace_back(Series{"best stream", 0, Series::Mark::line});
  for (const auto& [size, rate] : roof) line.points.push_back({size, rate});
  add_kernels(chart, kernels, [](const Result& kernel) {
    return std::pair(static_cast<double>(kernel.time->working_set_bytes), gigabytes_per_s(kernel));
  });
  return chart;
}

/// Slopes for memory and for the fastest cache, up to the peak of each arithmetic that is in use.
Chart intensity_chart(std::string title, const Run& run, const std::map<double, double>& roof,
                      const std::vector<const Result*>& kernels) {
  Chart chart{std::move(title), number_axis("operations per byte", Axis::Scale::log10),
              number_axis("Gop/s", Axis::Scale::log10)};
  const auto place = [](const Result& kernel) {
    const double bytes = gigabytes_per_s(kernel);
    return std::pair(bytes > 0 ? gigaops_per_s(kernel) / bytes : 0, gigaops_per_s(kernel));
  };
  const double memory = roof.rbegin()->second;
  const double cache =
      std::ranges::max_element(roof, {}, [](auto& step) { return step.second; })->second;
  double left = 0.1;
  double right = 100;
  for (const Result* kernel : kernels) {
    if (const double intensity = place(*kernel).first; intensity > 0) {
      left = std::min(left, intensity);
      right = std::max(right, intensity);
    }
  }
  for (const Result& peak : run.results) {
    const double top = gigaops_per_s(peak);
    const auto uses_it = [&](const Result* kernel) {
      return analysis::limits_arithmetic_of(peak, *kernel);
    };
    if (top <= 0 || std::ranges::none_of(kernels, uses_it)) continue;
    const auto corners = [&](double slope) {
      const double ridge = top / slope;
      const double start = std::min(left, ridge);
      return std::vector<Point>{
          {start, start * slope}, {ridge, top}, {std::max(right, ridge), top, "", peak.variant}};
    };
    const bool first = chart.series.empty();
    chart.series.push_back({first ? "from memory" : "", 0, Series::Mark::line, corners(memory)});
    chart.series.push_back(
        {first ? "from cache" : "", 0, Series::Mark::dashed_line, corners(cache)});
    chart.series.back().points.pop_back();
  }
  add_kernels(chart, kernels, place);
  return chart;
}

/// One variant's GB/s, or else its times, in order of size. A lone point makes no curve.
std::vector<Point> curve_points(const std::vector<Shown>& steps) {
  std::vector<Point> points;
  for (const Shown& shown : steps) {
    const Result& step = *shown.result;
    if (!step.time || !analysis::is_on_memory_curve(step)) continue;
    const double rate = gigabytes_per_s(step);
    const double ns = step.time->summary.median_ns;
    const std::string figure = rate > 0 ? format_figure(rate) + " GB/s" : format_duration(ns);
    points.push_back({curve_size(step), rate > 0 ? rate : ns, step.name + ": " + figure});
  }
  std::ranges::sort(points, {}, &Point::x);
  if (points.size() == 1) points.clear();
  return points;
}

}  // namespace

std::string cache_figures(const std::vector<Shown>& cases, std::size_t runs) {
  const auto variant_of = [](const Shown& shown) { return shown.result->variant; };
  std::string html;
  Chart latency{"Latency", size_axis("working set"),
                duration_axis("one load", Axis::Scale::linear)};
  for (const std::vector<Shown>& of_run : group_by(cases, &Shown::run)) {
    const std::size_t run = of_run.front().run;
    Chart bandwidth{titled("Bandwidth", run, runs), size_axis("working set"),
                    number_axis("GB/s", Axis::Scale::log10)};
    for (const std::vector<Shown>& steps : group_by(of_run, variant_of)) {
      constexpr auto joined = Series::Mark::line_and_points;
      if (steps.front().result->role == CaseRole::latency)
        latency.series.push_back(
            {runs > 1 ? run_letter(run) : "", run, joined, curve_points(steps)});
      else
        bandwidth.series.push_back(
            {variant_of(steps.front()), bandwidth.series.size(), joined, curve_points(steps)});
    }
    html += chart_figure(bandwidth);
  }
  return html + chart_figure(latency);
}

std::string roofline_figures(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    const std::map<double, double> roof = roof_in_gigabytes(run);
    std::vector<const Result*> kernels;
    for (const Result& result : run.results)
      if (result.roofline && result.time && result.throughput) kernels.push_back(&result);
    if (kernels.empty() || roof.empty()) continue;
    html += chart_figure(
        intensity_chart(titled("By arithmetic intensity", index, runs.size()), run, roof, kernels));
    html +=
        chart_figure(bandwidth_chart(titled("By working set", index, runs.size()), roof, kernels));
  }
  return html;
}

}  // namespace vkbench::report
