#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

Command devices_command();
Command counters_command();

}  // namespace vkbench::cli
