#pragma once

#include "manifest/plan/wiring.hpp"

namespace vkbench::manifest {

/// Works out a buffer's or an image's type, role and content. `uses` is not empty, and the kernel's
/// come first. Throws Fault.
PlannedResource plan_resource(const Element& element, std::span<const Use> uses,
                              WiringContext& context, std::uint64_t seed);

}  // namespace vkbench::manifest
