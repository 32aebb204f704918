#pragma once

#include "cli/command.hpp"
#include "harness/harness.hpp"
#include "vkbench/tunable.hpp"

// The commands that are not a probe's own.
namespace vkbench::cli {

Command vp9_command();
Command run_command();
Command check_command();
Command ab_command();
Command tune_command();
Command devices_command();
Command counters_command();
/// `commands` must outlive it.
Command manual_command(const std::vector<Command>& commands);
Command compare_command();
Command history_command();
Command report_command();

/// It may change the settings to suit its kernel.
using MakeTunable = std::function<std::unique_ptr<Tunable>(const Invocation&, harness::Settings&)>;

/// A `tune` that searches whatever kernel `make_tunable` gives.
Command tune_command_for(const MakeTunable& make_tunable);

}  // namespace vkbench::cli
