#pragma once

#include "interpreter/code/code.hpp"
#include "program/pipeline.hpp"

namespace vkbench::interpreter {

/// Turns a pipeline's SPIR-V into ops, which are numbered from `first_id`. Throws Unsupported, with
/// words that name what the interpreter cannot run.
Code lower(const program::Pipeline& pipeline, std::uint32_t subgroup_size, OpId first_id);

}  // namespace vkbench::interpreter
