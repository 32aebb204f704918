#pragma once

#include "probes/idct/frame.hpp"

namespace vkbench::probes {

/// Declares the work of a shader with the interface in docs/idct.md: `lanes`, or a user's.
void idct_by_position(Bench& bench, const Frame& frame, const Data& coefficients, Dispatch shape,
                      std::uint32_t blocks_per_group);

void idct_tuned(Bench& bench, const Frame& frame);

/// Appends a row for every shape of shader, and then `tuned` and `transfer`.
void add_idct_gpu_rows(std::vector<Case>& cases, const Frame& frame);

}  // namespace vkbench::probes
