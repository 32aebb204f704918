#pragma once

#include <vector>

#include "harness/execute/held_resource.hpp"

// Where a buffer lies changes how fast it is. So jobs that are to be compared use the same places.
namespace vkbench::harness {

/// For each of the program's resources, the one of `lent` whose place it can use, or null.
using Reused = std::vector<const HeldResource*>;

/// An input goes only where the same content is already.
Reused find_reusable(const program::Program& program, HeldResources lent);

/// True if next to none of the program's input lacks a loan, and so differs from the pool_owner's.
bool has_same_inputs(const program::Program& program, const Reused& reused);

}  // namespace vkbench::harness
