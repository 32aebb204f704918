#pragma once

#include "cli/command.hpp"

// The commands that work on result files, and so need no Vulkan.
namespace vkbench::cli {

Command compare_command();
Command report_command();

}  // namespace vkbench::cli
