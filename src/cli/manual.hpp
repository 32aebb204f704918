#pragma once

#include <vector>

#include "cli/command.hpp"

namespace vkbench::cli {

/// Prints a man page or shell completion for `commands`, which must outlive the result.
Command manual_command(const std::vector<Command>& commands);

}  // namespace vkbench::cli
