#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// Why one label's rivals have no best, and the remedy. Empty if they may be ranked.
std::optional<Verdict> unranked_verdict(std::span<const Result* const> rivals);

/// For each label with several timed variants: the fastest, and whether it clearly beats the rest.
std::vector<Verdict> name_the_fastest(std::span<const Result> results, const DeviceInfo& device);

}  // namespace vkbench::analysis
