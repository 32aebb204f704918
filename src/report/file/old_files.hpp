#pragma once

#include <string>

#include "vkbench/result.hpp"

namespace vkbench::report {

// The first result files saved no roles, axes or tolerances, so these functions infer them from
// those files' names for things. No other code takes meaning from a name. Add no new probe here.

CaseRole role_from_name(const Result& result);
CaseAxes axes_from_label(const Result& result);
bool is_paired_by_name(const Result& result);
Tolerance tolerance_from_params(const Result& result);
std::optional<CaseAxis::Job> job_from_name(const CaseAxis& axis);
std::string baseline_from_values(const Verdict& verdict);

}  // namespace vkbench::report
