#include "report/html/labels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "report/markup.hpp"
#include "report/text.hpp"

namespace vkbench::report {
namespace {

constexpr double line_height = 17;

}  // namespace

double text_width(std::string_view text) {
  return 9.2 * static_cast<double>(display_width(printable(text)));
}

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text) {
  return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", x, y, anchor,
                     html_text(text));
}

bool Labeller::is_free(const Box& box) const {
  const auto overlaps = [&](const Box& other) {
    return box.left < other.right && other.left < box.right && box.top < other.bottom &&
           other.top < box.bottom;
  };
  return box.left >= room_.left && box.right <= room_.right && box.top >= room_.top &&
         box.bottom <= room_.bottom && std::ranges::none_of(taken_, overlaps);
}

std::string Labeller::label_svg(double x, double y, std::string_view text) {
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

}  // namespace vkbench::report
