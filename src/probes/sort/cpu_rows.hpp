#pragma once

#include "probes/common/gpu_rows.hpp"

namespace vkbench::probes {

/// The inputs and the outputs are each the keys, and then their indices if it is a sort of pairs.
void add_sort_cpu_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                       const Arguments& arguments);

}  // namespace vkbench::probes
