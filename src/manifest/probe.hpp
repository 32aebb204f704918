#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "manifest/verify/reference.hpp"

namespace vkbench::manifest {

/// The means to run a reference.
struct ReferenceDevices {
  std::function<DeviceInfo(const std::string& wanted)> find_device;
  RunOnce run_once;
};

/// A case for each combination of the manifest's sweeps; unverified ones, if it has no reference.
/// Throws UsageError for all that can be seen without a device.
Probe manifest_probe(const Manifest& manifest, std::uint64_t seed, ReferenceDevices devices);

}  // namespace vkbench::manifest
