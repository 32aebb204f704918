#pragma once

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// Products of cooperative matrices, by whichever extension the device and this build both have.
Case matrix_peak(std::uint64_t groups, std::uint64_t seed, const DeviceInfo& device);

}  // namespace vkbench::probes
