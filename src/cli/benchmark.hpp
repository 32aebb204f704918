#pragma once

#include <vector>

#include "cli/command.hpp"
#include "worker/worker.hpp"

namespace vkbench::cli {

/// A command's last look at a run. It may add verdicts, and its exit code stands unless a case has
/// failed.
using Conclude = std::function<Exit(Run&)>;

/// Has workers make a run, then prints and saves it as the options of every probe ask. Each worker
/// is given the `details`.
Exit run_benchmarks(const harness::Settings& settings, const Invocation& invocation,
                    const Conclude& conclude = {}, std::string details = "");
/// A worker's part of run_benchmarks.
void work_on_benchmarks(std::vector<harness::Request> requests, const harness::Settings& settings,
                        const Invocation& invocation, const worker::Worker& worker);

using MakeProbes = std::function<std::vector<Probe>(const Invocation&, const harness::Settings&)>;

/// The command for `probe`. It runs what `make_probes` gives, which may depend on the `files`.
Command probe_command(const Probe& probe, std::vector<Parameter> files,
                      const MakeProbes& make_probes);
/// A command for each probe, and `all`.
std::vector<Command> probe_commands(const std::vector<Probe>& probes);

}  // namespace vkbench::cli
