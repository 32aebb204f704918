#include "cli/benchmark.hpp"

namespace vkbench::probes {
Probe invert();
Probe tour();
}  // namespace vkbench::probes

int main(int argc, char** argv) {
  using namespace vkbench;
  const std::vector<cli::Command> commands =
      cli::probe_commands({probes::invert(), probes::tour()});
  return static_cast<int>(cli::parse_and_run(commands, {argv, static_cast<std::size_t>(argc)}));
}
