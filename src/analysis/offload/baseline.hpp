#pragma once

#include <optional>
#include <span>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// How many times faster `result` is than the scalar baseline among `same_job`. Empty if there is
/// none, or if one of its probe's verdicts already measures the GPU against a fairer baseline.
std::optional<double> speedup_over_scalar(const Result& result, std::span<const Result> same_job,
                                          std::span<const Verdict> verdicts);

}  // namespace vkbench::analysis
