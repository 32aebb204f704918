#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"

// Where a finished run goes.
namespace vkbench::cli {

/// Checks the outputs' paths before the run, so that a bad one costs no results. Throws UsageError.
void reserve_outputs(const Invocation& invocation, const harness::Settings& settings);

/// Adds the command line and the verdicts' words, then saves and prints the run. False on failure.
bool deliver_run(Run& run, const Invocation& invocation);

Exit exit_code(const Run& run, bool usage_error);

}  // namespace vkbench::cli
