#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

/// `vkbench run`, for a user's own kernel.
Command run_command();

}  // namespace vkbench::cli
