#pragma once

#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// `read`, `write`, `copy` and `triad`, each with arrays that fill about `size` bytes between them.
std::vector<Case> stream_cases(std::uint64_t size, std::uint64_t seed, const DeviceInfo& device);

Case shared_memory_case(std::uint64_t seed, const DeviceInfo& device);

}  // namespace vkbench::probes
