#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench {

// Each function needs at least one value.

/// Interpolates between neighbours. `share` is from 0 to 1.
double percentile(std::span<const double> sorted, double share);
double median(std::vector<double> values);
/// The interval comes from order statistics, and so assumes no distribution. With fewer than six
/// samples none reaches 95%, and it is their whole range.
Summary summarize(std::vector<double> samples_ns);

}  // namespace vkbench
