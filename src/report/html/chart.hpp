#pragma once

#include <optional>
#include <string>
#include <vector>

#include "report/html/axis.hpp"

// Charts as inline SVG, coloured by the page's style sheet. All text is escaped here.
namespace vkbench::report {

struct Point {
  double x = 0;
  double y = 0;
  std::string tip{};              ///< Shown on hovering
  std::string label{};            ///< Drawn beside it
  std::optional<double> limit{};  ///< A stem goes from the point to this y
};

struct Series {
  enum class Line : std::uint8_t { none, solid, dashed, dotted };
  enum class Mark : std::uint8_t { none, dot, ring };

  std::string name;        ///< Shown in the legend, unless empty
  std::size_t colour = 0;  ///< Any number: the palette repeats
  Line line = Line::solid;
  Mark mark = Mark::dot;
  std::vector<Point> points{};
};

struct Chart {
  std::string title;
  Axis x;
  Axis y;
  std::vector<Series> series{};
  std::string note{};  ///< Shown under the legend
};

inline constexpr std::size_t palette_size = 12;

/// A <figure> with its caption and legend. The axes fit the points, and a point that they cannot
/// hold, such as zero on a logarithmic one, is left out. Empty if no point is left.
std::string chart_figure(Chart chart);

/// The class that sets an element's --series colour.
std::string colour_class(std::size_t colour);

/// A small <svg> of how samples spread between `low` and `high`. The outer bars take the rest.
std::string histogram_svg(const std::vector<double>& samples, double low, double high,
                          const std::string& tip);

}  // namespace vkbench::report
