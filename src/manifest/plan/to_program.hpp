#pragma once

#include <functional>

#include "manifest/plan/plan.hpp"
#include "program/program.hpp"

namespace vkbench::manifest {

/// Gives an output whatever it is to be checked against.
using CompleteOutput = std::function<void(const PlannedResource&, program::Resource&)>;

/// Its resources are in the order of the passes'.
program::Program to_program(const Passes& passes, const CompleteOutput& complete_output);

}  // namespace vkbench::manifest
