#pragma once

#include <functional>

#include "manifest/plan/plan.hpp"

namespace vkbench::manifest {

using DeclareOutput = std::function<Buffer(const PlannedBuffer&)>;

/// Puts the passes on the bench. Throws Unsupported if the device cannot run one of its shaders.
void declare_passes(Bench& bench, const Passes& passes, const DeclareOutput& declare_output);

}  // namespace vkbench::manifest
