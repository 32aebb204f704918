#include "cli/benchmark.hpp"
#include "cli/commands.hpp"

namespace vkbench::probes {
Probe invert();
Probe tour();
Probe shaped();
}  // namespace vkbench::probes

int main(int argc, char** argv) {
  using namespace vkbench;
  std::vector<cli::Command> commands = cli::probe_commands({probes::invert(), probes::tour()});
  commands.push_back(cli::tune_command({probes::shaped()}));
  return cli::run_program(commands, argc, argv);
}
