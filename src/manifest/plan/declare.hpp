#pragma once

#include <functional>

#include "manifest/plan/plan.hpp"
#include "program/program.hpp"

namespace vkbench::manifest {

/// Gives an output whatever it is to be checked against.
using CompleteOutput = std::function<void(const PlannedResource&, program::Resource&)>;

/// Tells the bench of the resources, in their order, and of the dispatches.
void declare(const Passes& passes, const CompleteOutput& complete_output, Bench& bench);

}  // namespace vkbench::manifest
