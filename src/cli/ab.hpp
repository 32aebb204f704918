#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

/// `vkbench ab`, which tells which of two shaders is faster.
Command ab_command();

}  // namespace vkbench::cli
