#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// For each label with several timed variants: the fastest, and whether it clearly beats the rest.
std::vector<Verdict> name_the_fastest(std::span<const Result> results, const DeviceInfo& device);

}  // namespace vkbench::analysis
