#pragma once

#include <span>
#include <vector>

#include "harness/case_choice.hpp"
#include "harness/run_context.hpp"

namespace vkbench::harness {

/// One result for each case. Cases go in batches that fit in memory together. All of a batch are
/// verified, and then take their rounds in turn, so that a drift in the machine falls on them
/// alike.
std::vector<Result> measure(std::span<const ChosenCase> cases, RunContext& context);

}  // namespace vkbench::harness
