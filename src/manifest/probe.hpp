#pragma once

#include <span>

#include "manifest/suite.hpp"

namespace vkbench::manifest {

/// A case for each combination of each manifest's sweeps. Throws UsageError, with all that can be
/// seen to be wrong without a device.
Probe manifest_probe(std::span<const Manifest> manifests, const Means& means);

}  // namespace vkbench::manifest
