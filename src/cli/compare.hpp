#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

Command compare_command();

}  // namespace vkbench::cli
