#include <cstdio>

#include "cli/benchmark.hpp"
#include "release.hpp"

/// Runs a probe, or with no arguments checks the headers' names.
int main(int argc, char** argv) try {
  using namespace vkbench;
  if (argc == 1) {
    release::check_probe_names();
    release::check_result_names();
    return 0;
  }
  const std::vector<cli::Command> commands =
      cli::probe_commands({probes::invert(), release::tour()});
  return static_cast<int>(cli::parse_and_run(commands, {argv, static_cast<std::size_t>(argc)}));
} catch (const std::exception& error) {
  static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
  return 1;
}
