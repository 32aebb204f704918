#pragma once

#include "probes/idct/frame.hpp"

namespace vkbench::probes {

/// Appends `scalar`, `libvpx`, `vector` and `threads`.
void add_idct_cpu_rows(std::vector<Case>& cases, const Frame& frame, const Arguments& arguments);

/// Appends `tuned` and `threads`. Each is verified and timed while the other works on a copy of the
/// frame.
void add_idct_concurrent_rows(std::vector<Case>& cases, const Frame& frame,
                              const Arguments& arguments);

}  // namespace vkbench::probes
