#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// A verdict on why one label's candidates cannot be ranked, with the remedy. Empty if they can.
std::optional<Verdict> unranked_verdict(std::span<const Result* const> candidates);

/// Names each label's fastest variant, if several were timed, and says whether it wins clearly.
std::vector<Verdict> name_the_fastest(std::span<const Result> results, const DeviceInfo& device);

}  // namespace vkbench::analysis
