#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/text.hpp"

namespace vkbench::report {

using analysis::ComparedCase;
using analysis::Comparison;
using analysis::Outcome;

/// The closing line, such as "Failed: 1 slower, 13 same, at a threshold of 5%".
std::string comparison_summary(const Comparison& comparison);

/// The case's ratio, such as "1.11x (1.09 to 1.14)". Empty if it has none.
std::string ratio_and_interval(const ComparedCase& compared);

/// The case's ratio, the reason for its verdict, and whether its shaders changed.
std::string case_details(const ComparedCase& compared);

/// Says whether the shaders changed. Empty unless both sides record their shaders.
std::string shaders_line(const Comparison& comparison);

std::string comparison_json(const Comparison& comparison);

/// The values of `compare --format`.
std::vector<std::string> comparison_format_names();
std::string render(const Comparison& comparison, const std::string& format, const Palette& palette);

}  // namespace vkbench::report
