#pragma once

#include <span>
#include <vector>

#include "cli/command.hpp"
#include "worker/worker.hpp"

namespace vkbench::cli {

/// May add verdicts. Its exit code stands unless a case has failed.
using Conclude = std::function<Exit(Run&)>;

/// Runs the requests, then prints and saves the results as the options of every probe ask.
Exit run_benchmarks(const worker::MakeRequests& make_requests, const harness::Settings& settings,
                    const Invocation& invocation, const Conclude& conclude = {});

/// A command for each probe, and `all`.
std::vector<Command> probe_commands(const std::vector<Probe>& probes);

}  // namespace vkbench::cli
