#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

/// `vkbench tune`, which finds the best settings of a shader.
Command tune_command();

}  // namespace vkbench::cli
