#pragma once

#include "cli/command.hpp"

// The commands that are not a probe's own.
namespace vkbench::cli {

Command vp9_command();
Command run_command();
Command ab_command();
Command tune_command();
Command devices_command();
Command counters_command();
/// `commands` must outlive it.
Command manual_command(const std::vector<Command>& commands);
Command compare_command();
Command history_command();
Command report_command();

}  // namespace vkbench::cli
