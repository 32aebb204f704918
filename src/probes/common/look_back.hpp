#pragma once

#include "probes/common/gpu_rows.hpp"

// What the probes share whose shaders include look_back.glsl.
namespace vkbench::probes {

/// That file's constants. If `stall_every` is not 0, one tile in so many is treated as if its
/// workgroup had stalled for good.
std::vector<std::uint32_t> look_back_constants(const DeviceInfo& device, std::uint32_t tiles,
                                               std::uint32_t stall_every);

/// A shader's Board: the counter of tickets, and then `bytes` more.
Buffer declare_board(Bench& bench, std::uint64_t bytes);

Option stall_option();

/// Appends a `tuned` row for each value of --stall. Throws UsageError.
void add_stalled_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                      const Arguments& arguments, GpuKernel (*kernel)(std::uint32_t stall_every));

}  // namespace vkbench::probes
