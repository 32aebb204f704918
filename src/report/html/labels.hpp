#pragma once

#include <string>
#include <string_view>
#include <vector>

// Text in a chart. Lengths are in the SVG's own units, which are about a pixel each.
namespace vkbench::report {

/// The text's width at the largest size that the style sheet gives it.
double text_width(std::string_view text);

std::string svg_text(double x, double y, std::string_view anchor, std::string_view text);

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
  std::string label_svg(double x, double y, std::string_view text);

 private:
  bool is_free(const Box& box) const;

  Box room_;
  std::vector<Box> taken_;
};

}  // namespace vkbench::report
