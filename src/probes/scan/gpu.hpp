#pragma once

#include <cstdint>

#include "vkbench/bench.hpp"

namespace vkbench::probes {

/// Reduce, then scan: it reads the values twice, and no workgroup waits for another.
void scan_in_passes(Bench& bench, Buffer values, Buffer sums);

/// A single pass with look-back. If `stall_every` is not 0, one tile in so many is treated as if
/// its workgroup had stalled for good.
void scan_in_one_pass(Bench& bench, Buffer values, Buffer sums, std::uint32_t stall_every);

}  // namespace vkbench::probes
