#pragma once

#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/table.hpp"

namespace vkbench::report {

using analysis::ComparedCase;
using analysis::Comparison;
using analysis::Outcome;

/// What an outcome means, as a phrase that can follow its name.
const char* meaning_of(Outcome outcome);

/// The headline, such as "Failed: 1 slower, 13 same, at a threshold of 5%".
std::string comparison_summary(const Comparison& comparison);

/// The case's ratio, such as "1.11x (1.09 to 1.14)". Empty if it has none.
std::string ratio_and_interval(const ComparedCase& compared);

/// Whether the shaders changed, if both sides record theirs, and what changed in the set-up.
std::vector<std::string> change_remarks(const Comparison& comparison);

std::string comparison_json(const Comparison& comparison);

/// The values of `compare --format`.
std::vector<std::string> comparison_format_names();
std::string render(const Comparison& comparison, const std::string& format, const Palette& palette,
                   Detail detail);

}  // namespace vkbench::report
