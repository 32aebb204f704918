#pragma once

#include "probes/common/gpu_rows.hpp"

// The inputs and the outputs are each the keys, and then their values if it is a sort of pairs.
namespace vkbench::probes {

void radix_sort(Bench& bench, const OperandBuffers& buffers);

/// The values of pairs must be their keys' indices.
void add_sort_cpu_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                       const Arguments& arguments);

}  // namespace vkbench::probes
