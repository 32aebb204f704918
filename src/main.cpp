#include "cli/benchmark.hpp"
#include "cli/commands.hpp"
#include "probes/probes.hpp"

int main(int argc, char** argv) {
  using namespace vkbench::cli;
  const std::vector<vkbench::Probe> probes = vkbench::probes::table();
  std::vector<Command> commands = probe_commands(probes);
  commands.insert(commands.end(), {vp9_command(), run_command(), check_command(), profile_command(),
                                   ab_command(), tune_command(probes), devices_command(),
                                   counters_command(), manual_command(commands), compare_command(),
                                   history_command(), report_command()});
  return run_program(commands, argc, argv);
}
