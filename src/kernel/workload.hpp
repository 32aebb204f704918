#pragma once

#include <functional>

#include "kernel/plan.hpp"

namespace vkbench::kernel {

using DeclareOutput = std::function<Buffer(const PlannedBuffer&)>;

/// Puts a program on the bench. Throws Unsupported if the device cannot run one of its shaders.
void declare_program(Bench& bench, const Program& program, const DeclareOutput& declare_output);

}  // namespace vkbench::kernel
