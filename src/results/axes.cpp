#include "results/axes.hpp"

namespace vkbench {

const CaseAxis* find_axis(const CaseAxes& axes, CaseAxis::Kind kind) {
  const auto found = std::ranges::find(axes, kind, &CaseAxis::kind);
  return found == axes.end() ? nullptr : &*found;
}

double axis_number(const CaseAxes& axes, CaseAxis::Kind kind) {
  const CaseAxis* axis = find_axis(axes, kind);
  return axis == nullptr ? 0 : as_number(axis->value).value_or(0);
}

CaseAxes axes_of_kind(CaseAxes axes, CaseAxis::Kind kind) {
  std::erase_if(axes, [kind](const CaseAxis& axis) { return axis.kind != kind; });
  return axes;
}

std::string axes_text(const CaseAxes& axes) {
  std::string text;
  for (const CaseAxis& axis : axes)
    if (!axis.text.empty()) text += (text.empty() ? "" : "/") + axis.text;
  return text;
}

}  // namespace vkbench
