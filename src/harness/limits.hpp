#pragma once

#include "vkbench/bench.hpp"

namespace vkbench::harness {

/// The bytes that a workload's buffers take, with the copies that in-place ones are restored from.
std::uint64_t footprint(const Workload& workload);

/// Throws Unsupported if the workload breaks one of the device's limits or would not fit in memory.
void require_fit(const Workload& workload, const DeviceInfo& device, std::uint64_t host_bytes);

/// The footprint that cases may have between them, so that their rounds can be interleaved.
std::uint64_t residency_budget(const DeviceInfo& device, std::uint64_t host_bytes);

}  // namespace vkbench::harness
