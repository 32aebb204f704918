#include "report/html/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/markup.hpp"
#include "vkbench/units.hpp"

namespace vkbench::report {
namespace {

using Scale = Axis::Scale;
using Mark = Series::Mark;

// In the SVG's own units, which are about a pixel each.
constexpr double chart_width = 440;
constexpr double chart_height = 280;
constexpr double plot_left = 62;
constexpr double plot_right = chart_width - 30;
constexpr double plot_top = 26;
constexpr double plot_bottom = chart_height - 42;
constexpr double most_steps = 6;

bool axis_holds(const Axis& axis, double value) {
  return value < 1e40 && (value > 1e-20 || (value == 0 && axis.scale == Scale::linear));
}

/// An axis fitted to its values.
class Ruler {
 public:
  Ruler(Scale scale, const std::vector<double>& values, double from, double to)
      : scale_(scale), from_(from), to_(to) {
    const auto [least, most] = std::ranges::minmax(values);
    if (scale == Scale::linear) {
      const double rough = (most > 0 ? most : 1) / most_steps;
      const double decade = std::pow(10, std::floor(std::log10(rough)));
      step_ = decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
      high_ = step_ * std::max(1.0, std::ceil(1.04 * most / step_));
    } else {
      low_ = std::floor(warp(least) + 0.01);
      high_ = std::max(low_ + 1, std::ceil(warp(most) - 0.01));
      step_ = std::ceil((high_ - low_) / most_steps);
    }
  }

  double place(double value) const {
    return std::lerp(from_, to_, (warp(value) - low_) / (high_ - low_));
  }

  std::vector<double> ticks() const {
    std::vector<double> values;
    const auto last = static_cast<int>((high_ - low_) / step_ + 0.001);
    for (int tick = 0; tick <= last; ++tick) {
      const double warped = low_ + tick * step_;
      values.push_back(scale_ == Scale::linear ? warped : std::pow(base(), warped));
    }
    return values;
  }

 private:
  double base() const { return scale_ == Scale::log2 ? 2 : 10; }
  double warp(double value) const {
    return scale_ == Scale::linear ? value : std::log(value) / std::log(base());
  }

  Scale scale_;
  double from_;
  double to_;
  double low_ = 0;
  double high_ = 1;
  double step_ = 1;
};

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_text(text));
}

std::string axes_svg(const Chart& chart, const Ruler& across, const Ruler& up) {
  std::string lines;
  std::string labels =
      svg_text((plot_left + plot_right) / 2, chart_height - 5, "middle", chart.x.title) +
      svg_text(0, 12, "start", chart.y.title);
  for (const double tick : across.ticks()) {
    lines += fmt::format("M{:.1f} {}V{}", across.place(tick), plot_top, plot_bottom);
    labels += svg_text(across.place(tick), plot_bottom + 18, "middle", chart.x.format(tick));
  }
  for (const double tick : up.ticks()) {
    lines += fmt::format("M{} {:.1f}H{}", plot_left, up.place(tick), plot_right);
    labels += svg_text(plot_left - 8, up.place(tick) + 4, "end", chart.y.format(tick));
  }
  return fmt::format(R"(<path class="grid" d="{}"/>{})", lines, labels);
}

std::string series_classes(const Series& series) {
  constexpr std::array marks{"joined", "solid", "dashed", "dots", "rings"};
  return colour_class(series.colour) + ' ' + marks.at(static_cast<std::size_t>(series.mark));
}

std::string series_svg(const Series& series, const Ruler& across, const Ruler& up) {
  const bool joined = series.mark != Mark::points && series.mark != Mark::rings;
  const bool dotted = series.mark != Mark::line && series.mark != Mark::dashed_line;
  std::string corners;
  std::string marks;
  for (const Point& point : series.points) {
    const double x = across.place(point.x);
    const double y = up.place(point.y);
    corners += fmt::format("{:.1f},{:.1f} ", x, y);
    if (dotted)
      marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)", x,
                           y, html_text(point.tip));
    const bool on_right = x > (plot_left + plot_right) / 2;
    if (!point.label.empty())
      marks += svg_text(x + (on_right ? -6 : 6), y - 6, on_right ? "end" : "start", point.label);
  }
  return fmt::format(R"(<g class="{}">{}{}</g>)", series_classes(series),
                     joined ? fmt::format(R"(<polyline points="{}"/>)", corners) : "", marks);
}

/// A tick is a round number, so "10.0 µs" reads better as "10 µs".
std::string without_zeros(std::string text) {
  const std::size_t point = text.find('.');
  const std::size_t end = std::min(text.find_first_of(" e"), text.size());
  if (point == std::string::npos) return text;
  const std::size_t last = text.find_last_not_of('0', end - 1);
  const std::size_t keep = last == point ? point : last + 1;
  return text.erase(keep, end - keep);
}

}  // namespace

Axis size_axis(std::string title) {
  return {std::move(title), Scale::log2, [](double bytes) {
            return format_size(static_cast<std::uint64_t>(std::min(bytes, 0x1p63)));
          }};
}

Axis duration_axis(std::string title, Scale scale) {
  return {std::move(title), scale,
          [](double ns) { return ns == 0 ? "0" : without_zeros(format_duration(ns)); }};
}

Axis number_axis(std::string title, Scale scale) {
  return {std::move(title), scale,
          [](double value) { return without_zeros(format_figure(value)); }};
}

std::string colour_class(std::size_t colour) { return fmt::format("c{}", colour % 8); }

std::string chart_figure(const Chart& chart) {
  std::vector<Series> drawn = chart.series;
  std::vector<double> xs;
  std::vector<double> ys;
  for (Series& series : drawn) {
    std::erase_if(series.points, [&](const Point& point) {
      return !axis_holds(chart.x, point.x) || !axis_holds(chart.y, point.y);
    });
    std::ranges::transform(series.points, std::back_inserter(xs), &Point::x);
    std::ranges::transform(series.points, std::back_inserter(ys), &Point::y);
  }
  if (xs.empty()) return "";

  const Ruler across(chart.x.scale, xs, plot_left, plot_right);
  const Ruler up(chart.y.scale, ys, plot_bottom, plot_top);
  std::string svg = axes_svg(chart, across, up);
  std::string legend;
  for (const Series& series : drawn) {
    if (series.points.empty()) continue;
    svg += series_svg(series, across, up);
    if (!series.name.empty())
      legend +=
          fmt::format(R"(<li class="{}">{}</li>)", series_classes(series), html_text(series.name));
  }
  return fmt::format(R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" )"
                     R"(aria-label="{0}">{3}</svg><ul class="legend">{4}</ul></figure>)"
                     "\n",
                     html_text(chart.title), chart_width, chart_height, svg, legend);
}

std::string histogram_svg(const std::vector<double>& samples, double low, double high,
                          const std::string& tip) {
  constexpr std::size_t bins = 41;
  constexpr double height = 20;
  if (samples.empty() || high <= low) return "";
  std::array<double, bins> counts{};
  for (const double sample : samples)
    ++counts.at(static_cast<std::size_t>(
        std::clamp((sample - low) / (high - low) * bins, 0.0, bins - 1.0)));
  const double tallest = std::ranges::max(counts);
  std::string bars;
  for (std::size_t bin = 0; bin < bins; ++bin)
    if (counts[bin] > 0)
      bars += fmt::format("M{} {}h.85v-{:.1f}h-.85z", bin, height,
                          std::max(1.5, height * counts[bin] / tallest));
  return fmt::format(R"(<svg class="spread" viewBox="0 0 {} {}" preserveAspectRatio="none" )"
                     R"(role="img"><title>{}</title><path d="{}"/></svg>)",
                     bins, height, html_text(tip), bars);
}

}  // namespace vkbench::report
