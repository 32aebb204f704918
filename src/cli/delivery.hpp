#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"

// Where a finished run goes.
namespace vkbench::cli {

/// Before the run, so that a bad path costs none of it. Throws UsageError.
void reserve_outputs(const Invocation& invocation, const harness::Settings& settings);

/// Adds how it was asked for, then saves and prints it. False if either failed.
bool deliver_run(Run& run, const Invocation& invocation);

Exit exit_code(const Run& run, bool usage_error);

}  // namespace vkbench::cli
