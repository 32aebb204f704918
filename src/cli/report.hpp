#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

Command report_command();

}  // namespace vkbench::cli
