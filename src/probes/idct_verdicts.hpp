#pragma once

#include <span>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::probes {

/// R for each frame, what --concurrent gained, and the size from which the GPU wins.
std::vector<Verdict> idct_verdicts(std::span<const Result> results);

}  // namespace vkbench::probes
