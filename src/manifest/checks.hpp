#pragma once

#include "manifest/services.hpp"

namespace vkbench::manifest {

// Both throw UsageError, with every fault that can be found without a device.

/// Plans and checks every combination of the manifest's sweeps.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services);
/// Plans and checks `some` combinations, which stand for the rest.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services,
                                std::span<const Combination> some, const OnPlanning& on_planning);

}  // namespace vkbench::manifest
