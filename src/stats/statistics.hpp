#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench {

// These three functions need at least one value.

/// Interpolates between neighbours. `share` is from 0 to 1.
double percentile(std::span<const double> sorted, double share);
double median(std::vector<double> values);
/// The interval comes from order statistics, and so assumes no distribution. With fewer than six
/// samples none reaches 95%, and it is their whole range.
Summary summarize(std::vector<double> samples_ns);

/// The median of `figure` over the items that have it. Empty if none does.
std::optional<double> median_of(const auto& items, const auto& figure) {
  std::vector<double> values;
  for (const auto& item : items)
    if (const std::optional<double> value = std::invoke(figure, item)) values.push_back(*value);
  return values.empty() ? std::nullopt : std::optional(median(std::move(values)));
}

}  // namespace vkbench
