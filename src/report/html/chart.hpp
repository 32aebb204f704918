#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

// Charts as inline SVG, coloured by the page's style sheet. All text is escaped here.
namespace vkbench::report {

struct Axis {
  /// A linear axis starts at zero. On a logarithmic one, ticks fall on powers of ten or of two.
  enum class Scale : std::uint8_t { linear, log10, log2 };

  std::string title;
  Scale scale = Scale::linear;
  std::function<std::string(double)> format;  ///< For a tick
};

Axis size_axis(std::string title);  ///< Bytes, on powers of two
Axis duration_axis(std::string title, Axis::Scale scale);
Axis number_axis(std::string title, Axis::Scale scale);

struct Point {
  double x = 0;
  double y = 0;
  std::string tip{};    ///< Shown on hovering
  std::string label{};  ///< Drawn beside it
};

struct Series {
  enum class Mark : std::uint8_t { line_and_points, line, dashed_line, points, rings };

  std::string name;        ///< For the legend; empty to stay out of it
  std::size_t colour = 0;  ///< Any number: the palette repeats
  Mark mark = Mark::line_and_points;
  std::vector<Point> points{};
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series{};
};

/// A <figure> with its caption and legend. The axes fit the points, and a point that they cannot
/// hold, such as zero on a logarithmic one, is left out. Empty if no point is left.
std::string chart_figure(const Chart& chart);

/// The class that sets an element's --series colour.
std::string colour_class(std::size_t colour);

/// A small <svg> of how samples spread between `low` and `high`. The outer bars take the rest.
std::string histogram_svg(const std::vector<double>& samples, double low, double high,
                          const std::string& tip);

}  // namespace vkbench::report
