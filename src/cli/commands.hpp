#pragma once

#include "cli/command.hpp"
#include "vkbench/probe.hpp"

// The commands that are not a probe's own.
namespace vkbench::cli {

Command vp9_command();
Command run_command();
Command check_command();
Command profile_command();
Command ab_command();
/// It has a subcommand for each of `probes` that has settings.
Command tune_command(const std::vector<Probe>& probes);
Command devices_command();
Command counters_command();
/// `commands` must outlive it.
Command manual_command(const std::vector<Command>& commands);
Command compare_command();
Command history_command();
Command report_command();

}  // namespace vkbench::cli
