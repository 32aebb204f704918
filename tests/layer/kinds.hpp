#pragma once

#include "layer.hpp"

// Aims a fault at the kind of work that VKBENCH_FAULT_ON names, so that no test has to know how
// many submissions come before it:
//   push-constants  Work that pushes constants.
//   first-use       The same, or a dispatch of no workgroups that only has its shader compiled.
//   empty-replay    Work that touches no buffer, and has been submitted before.
namespace fault {

/// Notes what each command buffer holds, for `is_target`.
Hooks watch_recordings();
/// Call it once for each submission. True for the one of that kind that VKBENCH_FAULT_AT numbers.
bool is_target(const VkSubmitInfo& submit, VkFence fence);

}  // namespace fault
