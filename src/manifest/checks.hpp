#pragma once

#include "manifest/services.hpp"

namespace vkbench::manifest {

// Each throws UsageError, with all that can be seen to be wrong without a device.

/// For every combination of the manifest's sweeps.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services);
/// For some of them, which stand for the rest.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services,
                                std::span<const Combination> some, const OnPlanning& on_planning);

}  // namespace vkbench::manifest
