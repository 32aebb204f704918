#include "cli/cli.hpp"

#include "cli/ab.hpp"
#include "cli/benchmark.hpp"
#include "cli/compare.hpp"
#include "cli/history.hpp"
#include "cli/inventory.hpp"
#include "cli/manual.hpp"
#include "cli/report.hpp"
#include "cli/run_kernel.hpp"
#include "cli/tune.hpp"
#include "cli/vp9.hpp"
#include "probes/probes.hpp"

namespace vkbench::cli {

Exit run(std::span<char*> arguments) {
  std::vector<Command> commands = probe_commands(probes::table());
  commands.push_back(vp9_command());
  commands.push_back(run_command());
  commands.push_back(ab_command());
  commands.push_back(tune_command());

  commands.push_back(devices_command());
  commands.push_back(counters_command());
  commands.push_back(manual_command(commands));

  commands.push_back(compare_command());
  commands.push_back(history_command());
  commands.push_back(report_command());

  return parse_and_run(commands, arguments);
}

}  // namespace vkbench::cli
