#include <exception>

#include "cli/cli.hpp"
#include "cli/terminal.hpp"
#include "os/signals.hpp"
#include "vkbench/error.hpp"

int main(int argc, char** argv) {
  using namespace vkbench;
  os::survive_failed_writes();
  try {
    return static_cast<int>(cli::run({argv, static_cast<std::size_t>(argc)}));
  } catch (const UsageError& error) {
    cli::print_error(error.what());
    return static_cast<int>(cli::Exit::usage);
  } catch (const std::exception& error) {
    cli::print_error(error.what());
    return static_cast<int>(cli::Exit::device);
  }
}
