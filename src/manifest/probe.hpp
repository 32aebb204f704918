#pragma once

#include <span>

#include "manifest/services.hpp"
#include "tune/tunable.hpp"

namespace vkbench::manifest {

/// A manifest, and the combinations of it that are to run.
struct PlannedManifest {
  Manifest manifest;
  std::vector<Plan> plans;
  bool allows_self_reference = false;  ///< Allows every plan to be its own reference
};

/// Plans every combination of each manifest. Throws UsageError, with the faults of them all.
std::vector<PlannedManifest> plan_manifests(std::span<const Manifest> manifests,
                                            const Services& services);

/// A probe with a case for each plan, in order. Its verdicts name what a reference left unwritten.
Probe probe_of(const std::string& name, std::vector<PlannedManifest> planned,
               const Services& services);

/// `vkbench run`: every combination of each manifest, and the fastest for each size. Throws
/// UsageError, with all that can be seen to be wrong without a device.
Probe manifest_probe(std::span<const Manifest> manifests, const Services& services);

/// The manifest's lists, as axes to search. `overrides` are the user's words for --set. Throws
/// UsageError.
std::unique_ptr<Tunable> tunable_of(Manifest manifest, Services services, std::string overrides);

// Both throw UsageError, with every fault that can be found without a device.

/// Plans and checks every combination of the manifest's sweeps.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services);
/// Plans and checks `some` combinations, which stand for the rest.
std::vector<Plan> checked_plans(const Manifest& manifest, const Services& services,
                                std::span<const Combination> some, const OnPlanning& on_planning);

}  // namespace vkbench::manifest
