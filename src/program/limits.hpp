#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "program/features.hpp"
#include "program/program.hpp"
#include "vkbench/device.hpp"
#include "vkbench/units.hpp"

namespace vkbench::program {

/// The bytes that a program's resources take, with the copies that in-place ones are restored from
/// and that images are checked in, and with any shared memory that the device keeps in RAM.
std::uint64_t footprint(const Program& program, const DeviceInfo& device);

/// The first feature or limit that keeps a shader from running on `device`, whatever it is given.
std::optional<Shortfall> find_shortfall(const shader::Needs& needs, const DeviceInfo& device);

/// Throws Unsupported if the program needs a feature that the device lacks, passes one of its
/// limits, or would not fit in memory.
void require_fit(const Program& program, const DeviceInfo& device, std::uint64_t free_host_bytes);

/// Vulkan does not tell the size of a cache. These are twice the largest of each kind.
constexpr std::uint64_t bytes_to_empty_caches(bool has_own_memory) {
  return has_own_memory ? 256 * MiB : 32 * MiB;
}

struct Window {
  std::uint64_t start;
  std::uint64_t size;
};

/// `size` bytes in pieces that can each be bound. All but the last are multiples of `granule`.
inline std::vector<Window> binding_windows(std::uint64_t size, std::uint64_t granule,
                                           const DeviceInfo& device) {
  const std::uint64_t limit = std::min(device.limits.storage_buffer_bytes, 2 * GiB);
  const std::uint64_t most = std::max(limit / granule * granule, granule);
  std::vector<Window> windows;
  for (std::uint64_t start = 0; start < size; start += most)
    windows.push_back({start, std::min(most, size - start)});
  return windows;
}

}  // namespace vkbench::program
