#pragma once

#include "probes/vp9/replay.hpp"

namespace vkbench::probes {

/// The rows `tuned` and `libvpx`, for each group that has any work.
std::vector<Case> vp9_rows(const std::shared_ptr<const vp9::Study>& study,
                           const Grouping& grouping);

}  // namespace vkbench::probes
