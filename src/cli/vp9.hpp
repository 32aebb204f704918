#pragma once

#include "cli/command.hpp"

namespace vkbench::cli {

Command vp9_command();

}  // namespace vkbench::cli
