#include "cli/benchmark.hpp"
#include "cli/commands.hpp"

namespace vkbench::probes {
Probe invert();
Probe tour();
std::unique_ptr<Tunable> tunable_invert();
}  // namespace vkbench::probes

int main(int argc, char** argv) {
  using namespace vkbench;
  std::vector<cli::Command> commands = cli::probe_commands({probes::invert(), probes::tour()});
  commands.push_back(cli::tune_command_for([](auto&...) { return probes::tunable_invert(); }));
  return cli::run_program(commands, argc, argv);
}
