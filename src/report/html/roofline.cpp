#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "analysis/roofline/memory_curve.hpp"
#include "analysis/roofline/roofline.hpp"
#include "base/group_by.hpp"
#include "report/html/chart.hpp"
#include "report/html/parts.hpp"
#include "report/markup.hpp"
#include "report/summary.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using Kernels = std::vector<const Result*>;
using Roof = std::map<double, double>;  ///< The best GB/s at each size

constexpr const char* marks_note =
    "Each dot is a job's fastest variant, with its number in the list below. Its stem ends at the "
    "limit that holds it back.";

std::size_t colour_of(Bound bound) { return static_cast<std::size_t>(bound); }

double gigabytes_per_s(const Result& result) {
  return analysis::speed_of(result, &Throughput::bytes_per_s).value_or(0) / 1e9;
}
double gigaops_per_s(const Result& result) {
  return analysis::speed_of(result, &Throughput::operations_per_s).value_or(0) / 1e9;
}

/// The run's kernels that have a roofline, with the nearest to its limit first.
Kernels ranked_kernels(const Run& run) {
  Kernels kernels;
  for (const Result& result : run.results)
    if (result.roofline && result.roofline->share > 0 && result.time && result.throughput)
      kernels.push_back(&result);
  std::ranges::stable_sort(kernels, std::greater{},
                           [](const Result* kernel) { return kernel->roofline->share; });
  return kernels;
}

/// Text such as "3339 GB/s, against 4786 GB/s for", which the ceiling's name completes.
std::string limit_text(const Result& kernel) {
  const Roofline& roofline = *kernel.roofline;
  const std::optional<Rate> rate =
      rate_of(kernel, roofline.bound == Bound::memory ? &Throughput::bytes_per_s
                                                      : &Throughput::operations_per_s);
  if (roofline.bound == Bound::launch || !rate)
    return fmt::format("{}, against {} for", format_duration(kernel.time->summary.median_ns),
                       format_duration(roofline.least_ns));
  return fmt::format("{}, against {} for", format_rate(*rate),
                     format_rate({rate->per_second / roofline.share, rate->unit}));
}

std::string shares_html(const Kernels& ranked) {
  std::string items;
  for (const Result* kernel : ranked) {
    const Roofline& roofline = *kernel->roofline;
    items += fmt::format(
        R"(<li class="{}"><b>{}</b><span class="track"><i style="width:{:.1f}%"></i></span>)"
        R"(<span>{}</span><small>{} <span class="name">{}</span></small></li>)"
        "\n",
        colour_class(colour_of(roofline.bound)), name_html(kernel->name),
        100 * std::min(roofline.share, 1.0), share_text(roofline), html_text(limit_text(*kernel)),
        name_html(roofline.ceiling));
  }
  return R"(<ol class="shares">)" + items + "</ol>\n";
}

/// A job's variants would make one blob, so only its fastest is drawn. `place` gives its x and y.
void add_kernels(Chart& chart, const Kernels& ranked, auto place) {
  for (const Kernels& of_job :
       group_by(ranked, [](const Result* one) { return std::pair(one->probe, one->label); })) {
    const Result* kernel = std::ranges::min(
        of_job, {}, [](const Result* one) { return one->time->summary.median_ns; });
    const Roofline& roofline = *kernel->roofline;
    const std::string number =
        std::to_string(1 + std::ranges::find(ranked, kernel) - ranked.begin());
    const auto [x, y] = place(*kernel);
    chart.series.push_back(
        {number + ". " + kernel->name,
         colour_of(roofline.bound),
         Series::Line::none,
         Series::Mark::dot,
         {{x, y, kernel->name + ": " + share_text(roofline), number, y / roofline.share}}});
  }
  chart.note = marks_note;
}

/// The rate of moving the working set once in the shortest dispatch: from below the smallest
/// kernel, up to where it meets the roof.
Series launch_line(const Run& run, const Roof& roof, const Kernels& kernels) {
  Series line{"launch limit, for one pass over the data", colour_of(Bound::launch),
              Series::Line::dashed, Series::Mark::none};
  const auto dispatch = std::ranges::find(run.results, CaseRole::launch_ceiling, &Result::role);
  if (dispatch == run.results.end() || !dispatch->time) return line;
  const double least_ns = dispatch->time->summary.median_ns;
  const auto step =
      std::ranges::find_if(roof, [&](const auto& at) { return at.first / least_ns >= at.second; });
  const double top = (step != roof.end() ? *step : *roof.rbegin()).second;
  double start = top * least_ns;
  for (const Result* kernel : kernels)
    start = std::min(start, static_cast<double>(kernel->time->working_set_bytes));
  line.points = {{start / 4, start / 4 / least_ns}, {top * least_ns, top}};
  return line;
}

Chart bandwidth_chart(std::string title, const Run& run, const Roof& roof, const Kernels& ranked) {
  Chart chart{std::move(title), size_axis("working set"), rate_axis("B")};
  Series stream{"memory limit", colour_of(Bound::memory), Series::Line::solid, Series::Mark::none};
  for (const auto& [size, rate] : roof) stream.points.push_back({size, rate});
  // The nearest measured size stands for a kernel's own, so the roof runs level out to each.
  for (const Result* kernel : ranked) {
    const auto size = static_cast<double>(kernel->time->working_set_bytes);
    if (size / 2 < stream.points.front().x)
      stream.points.insert(stream.points.begin(), {size / 2, stream.points.front().y});
    if (size * 2 > stream.points.back().x)
      stream.points.push_back({size * 2, stream.points.back().y});
  }
  chart.series = {std::move(stream)};
  if (std::ranges::any_of(ranked,
                          [](auto* kernel) { return kernel->roofline->bound == Bound::launch; }))
    chart.series.push_back(launch_line(run, roof, ranked));
  add_kernels(chart, ranked, [](const Result& kernel) {
    return std::pair(static_cast<double>(kernel.time->working_set_bytes), gigabytes_per_s(kernel));
  });
  return chart;
}

/// Slopes for memory and for the fastest cache, up to the peak of each arithmetic that is in use.
Chart intensity_chart(std::string title, const Run& run, const Roof& roof, const Kernels& kernels) {
  Chart chart{std::move(title), number_axis("operations per byte", Axis::Scale::log10),
              rate_axis("op")};
  const auto place = [](const Result& kernel) {
    const double bytes = gigabytes_per_s(kernel);
    return std::pair(bytes > 0 ? gigaops_per_s(kernel) / bytes : 0, gigaops_per_s(kernel));
  };
  const double memory = roof.rbegin()->second;
  const double cache =
      std::ranges::max_element(roof, {}, [](auto& step) { return step.second; })->second;
  constexpr double least_cache_gain = 1.2;  // Below this, its line would hide behind memory's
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
    chart.series.push_back({first ? "limit from memory" : "", 0, Series::Line::solid,
                            Series::Mark::none, corners(memory)});
    if (cache < least_cache_gain * memory) continue;
    chart.series.push_back({first ? "limit from cache" : "", 0, Series::Line::dotted,
                            Series::Mark::none, corners(cache)});
    chart.series.back().points.pop_back();
  }
  if (!chart.series.empty()) add_kernels(chart, kernels, place);
  return chart;
}

}  // namespace

std::string roofline_html(std::span<const SavedRun> runs) {
  std::string html;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const Run& run = runs[index].run;
    const Kernels ranked = ranked_kernels(run);
    Roof roof = analysis::bandwidth_roof(run.results);
    if (ranked.empty() || roof.empty()) continue;
    for (auto& [size, rate] : roof) rate /= 1e9;
    const auto title = [&](const char* what) { return titled(what, index, runs.size()); };
    const std::string part =
        figure_grid(
            chart_figure(bandwidth_chart(title("By working set"), run, roof, ranked)) +
            chart_figure(intensity_chart(title("By arithmetic intensity"), run, roof, ranked))) +
        "<h3>Each kernel's speed, as a share of its limit</h3>" + shares_html(ranked);
    html += runs.size() == 1 ? part : folded("Run " + run_letter(index), part);
  }
  return html;
}

}  // namespace vkbench::report
