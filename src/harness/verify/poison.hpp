#pragma once

#include "harness/execute/held_resource.hpp"

namespace vkbench::harness {

/// Sets each output byte to a wrong value, and fills scratch with garbage.
void poison(HeldResources resources);

/// True if a kernel that did nothing would pass, poison and all.
bool passes_when_idle(HeldResources resources);

}  // namespace vkbench::harness
