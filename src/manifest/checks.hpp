#pragma once

#include "manifest/means.hpp"

namespace vkbench::manifest {

// Each throws UsageError, with all that can be seen to be wrong without a device.

/// For every combination of the manifest's sweeps.
std::vector<Plan> checked_plans(const Manifest& manifest, const Means& means);
/// For some of them, which stand for the rest.
std::vector<Plan> checked_plans(const Manifest& manifest, const Means& means,
                                std::span<const Combination> some, const OnPlanning& on_planning);

}  // namespace vkbench::manifest
