#include "report/html/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/markup.hpp"
#include "report/text.hpp"

namespace vkbench::report {
namespace {

// Lengths are in the SVG's own units, which are about a pixel each.
constexpr double chart_width = 440;
constexpr double chart_height = 280;
constexpr double line_height = 17;

/// The text's width at the largest size that the style sheet gives it.
double text_width(std::string_view text) {
  return 9.2 * static_cast<double>(display_width(printable(text)));
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_text(text));
}

struct Box {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

/// Finds each label a place that hides no mark and no other label.
class Labeller {
 public:
  explicit Labeller(const Box& room) : room_(room) {}

  void keep_clear(const Box& box) { taken_.push_back(box); }
  /// Draws the text as near to the point as it fits, with a leader line unless right beside it.
  std::string label_svg(double x, double y, std::string_view text) {
    constexpr std::array<std::pair<int, int>, 8> directions{
        {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}, {1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    constexpr int nearest = 4;
    const double width = text_width(text);
    for (int gap = nearest; gap < room_.right - room_.left; gap += 10) {
      for (const auto& [across, down] : directions) {
        const double left = x + across * gap + (across - 1) * width / 2;
        const double top = y + down * gap + (down - 1) * line_height / 2;
        const Box box{left, top, left + width, top + line_height};
        if (!is_free(box)) continue;
        keep_clear(box);
        const std::string leader = fmt::format(R"(<path class="leader" d="M{:.1f} {:.1f}l{} {}"/>)",
                                               x, y, across * gap, down * gap);
        return (gap > nearest ? leader : "") + svg_text(left + width / 2, top + 13, "middle", text);
      }
    }
    return "";
  }

 private:
  bool is_free(const Box& box) const {
    const auto overlaps = [&](const Box& other) {
      return box.left < other.right && other.left < box.right && box.top < other.bottom &&
             other.top < box.bottom;
    };
    return box.left >= room_.left && box.right <= room_.right && box.top >= room_.top &&
           box.bottom <= room_.bottom && std::ranges::none_of(taken_, overlaps);
  }

  Box room_;
  std::vector<Box> taken_;
};

std::string series_classes(const Series& series) {
  constexpr std::array lines{"unjoined", "solid", "dashed", "dotted"};
  constexpr std::array marks{"unmarked", "dots", "rings"};
  return fmt::format("{} {} {}", colour_class(series.colour),
                     lines.at(static_cast<std::size_t>(series.line)),
                     marks.at(static_cast<std::size_t>(series.mark)));
}

double widest_tick(const Axis& axis, const Ruler& ruler) {
  double widest = 0;
  for (const double tick : ruler.ticks())
    widest = std::max(
        {widest, text_width(axis.format(tick)), axis.remark ? text_width(axis.remark(tick)) : 0});
  return widest;
}

/// Draws a chart whose axes hold all its points.
class Plot {
 public:
  Plot(const Chart& chart, const std::vector<double>& xs, const std::vector<double>& ys)
      : chart_(&chart), across_(chart.x.scale, xs), up_(chart.y.scale, ys) {
    const double overhang = widest_tick(chart.x, across_) / 2;
    area_ = {std::max(widest_tick(chart.y, up_) + 8, overhang), 28,
             chart_width - std::max(overhang, 12.0), chart_height - (chart.x.remark ? 62 : 45)};
  }

  std::string svg() const {
    std::string svg = axes_svg();
    for (const Series& series : chart_->series) svg += series_svg(series);
    return svg + labels_svg();
  }

 private:
  double x_of(double value) const {
    return std::lerp(area_.left, area_.right, across_.place(value));
  }
  double y_of(double value) const { return std::lerp(area_.bottom, area_.top, up_.place(value)); }

  std::string axes_svg() const {
    const Axis& x_axis = chart_->x;
    std::string lines;
    std::string labels =
        svg_text((area_.left + area_.right) / 2, chart_height - 5, "middle", x_axis.title) +
        svg_text(0, 13, "start", chart_->y.title);
    const double pitch = widest_tick(x_axis, across_) + 6;
    double free_from = 0;
    for (const double tick : across_.ticks()) {
      const double x = x_of(tick);
      lines += fmt::format("M{:.1f} {}V{}", x, area_.top, area_.bottom);
      if (x < free_from) continue;
      free_from = x + pitch;
      labels += svg_text(x, area_.bottom + 22, "middle", x_axis.format(tick));
      if (x_axis.remark) labels += svg_text(x, area_.bottom + 39, "middle", x_axis.remark(tick));
    }
    for (const double tick : up_.ticks()) {
      lines += fmt::format("M{:.1f} {:.1f}H{:.1f}", area_.left, y_of(tick), area_.right);
      labels += svg_text(area_.left - 8, y_of(tick) + 4, "end", chart_->y.format(tick));
    }
    return fmt::format(R"(<path class="grid" d="{}"/>{})", lines, labels);
  }

  std::string series_svg(const Series& series) const {
    std::string corners;
    std::string marks;
    for (const Point& point : series.points) {
      const double x = x_of(point.x);
      const double y = y_of(point.y);
      corners += fmt::format("{:.1f},{:.1f} ", x, y);
      if (point.limit)
        marks += fmt::format(R"(<path class="stem" d="M{:.1f} {:.1f}V{:.1f}m-5 0h10"/>)", x, y,
                             y_of(*point.limit));
      if (series.mark != Series::Mark::none)
        marks += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}</title></circle>)",
                             x, y, html_text(point.tip));
    }
    const std::string line = fmt::format(R"(<polyline points="{}"/>)", corners);
    return fmt::format(R"(<g class="{}">{}{}</g>)", series_classes(series),
                       series.line != Series::Line::none ? line : "", marks);
  }

  std::string labels_svg() const {
    Labeller labeller({area_.left, area_.top - 10, chart_width, area_.bottom});
    for (const Series& series : chart_->series) {
      for (const Point& point : series.points) {
        const double x = x_of(point.x);
        const double y = y_of(point.y);
        if (series.mark != Series::Mark::none)
          labeller.keep_clear(
              {x - 4, std::min(y, y_of(point.limit.value_or(point.y))) - 4, x + 4, y + 4});
      }
    }
    std::string svg;
    for (const Series& series : chart_->series)
      for (const Point& point : series.points)
        if (!point.label.empty())
          svg += fmt::format(R"(<g class="label {}">{}</g>)", colour_class(series.colour),
                             labeller.label_svg(x_of(point.x), y_of(point.y), point.label));
    return svg;
  }

  const Chart* chart_;
  Ruler across_;
  Ruler up_;
  Box area_;
};

}  // namespace

std::string colour_class(std::size_t colour) { return fmt::format("c{}", colour % palette_size); }

std::string chart_figure(Chart chart) {
  std::vector<double> xs;
  std::vector<double> ys;
  std::string legend;
  for (Series& series : chart.series) {
    std::erase_if(series.points, [&](const Point& point) {
      return !chart.x.holds(point.x) || !chart.y.holds(point.y) ||
             !chart.y.holds(point.limit.value_or(point.y));
    });
    // A line through one point draws nothing, and so has no place in the legend.
    if (series.mark == Series::Mark::none && series.points.size() == 1) series.points.clear();
    for (const Point& point : series.points) {
      xs.push_back(point.x);
      ys.insert(ys.end(), {point.y, point.limit.value_or(point.y)});
    }
    if (!series.name.empty() && !series.points.empty())
      legend +=
          fmt::format(R"(<li class="{}">{}</li>)", series_classes(series), name_html(series.name));
  }
  std::erase_if(chart.series, [](const Series& series) { return series.points.empty(); });
  if (xs.empty()) return "";
  std::ranges::copy(chart.x.also_covers, std::back_inserter(xs));
  std::ranges::copy(chart.y.also_covers, std::back_inserter(ys));
  return fmt::format(
      R"(<figure><figcaption>{}</figcaption><svg viewBox="0 0 {} {}" role="img" )"
      R"(aria-label="{}">{}</svg><ul class="legend">{}</ul>{}</figure>)"
      "\n",
      name_html(chart.title), chart_width, chart_height, html_text(chart.title),
      Plot(chart, xs, ys).svg(), legend,
      chart.note.empty() ? "" : R"(<p class="aside">)" + html_text(chart.note) + "</p>");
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
