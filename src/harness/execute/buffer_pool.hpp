#pragma once

#include <vector>

#include "harness/execute/held_resource.hpp"

// Where a buffer lies changes how fast it is. So jobs that are compared use the same buffers.
namespace vkbench::harness {

/// For each of a program's resources, the pool's resource whose storage it reuses, or null.
using Reused = std::vector<const HeldResource*>;

/// An input reuses only storage that holds the same content already.
Reused find_reusable(const program::Program& program, HeldResources pool);

/// True if nearly all of the program's input is reused, and so equals the pool owner's.
bool has_same_inputs(const program::Program& program, const Reused& reused);

}  // namespace vkbench::harness
