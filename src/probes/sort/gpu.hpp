#pragma once

#include "probes/common/gpu_rows.hpp"

namespace vkbench::probes {

/// The inputs and the outputs are each the keys, and then their values if they have any.
void radix_sort(Bench& bench, const OperandBuffers& buffers);

}  // namespace vkbench::probes
