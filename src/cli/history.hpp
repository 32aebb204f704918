#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

Command history_command();

}  // namespace vkbench::cli
