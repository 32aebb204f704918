#pragma once

#include "probes/common/gpu_rows.hpp"

// The inputs and the outputs are each the keys, and then their values if it is a sort of pairs.
namespace vkbench::probes {

/// See look_back_constants for `stall_every`.
GpuKernel radix_sort(std::uint32_t stall_every);

/// The values of pairs must be their keys' indices.
void add_sort_cpu_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                       const Arguments& arguments);

}  // namespace vkbench::probes
