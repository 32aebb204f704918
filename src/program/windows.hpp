#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "vkbench/device.hpp"
#include "vkbench/units.hpp"

namespace vkbench::program {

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
