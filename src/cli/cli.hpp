#pragma once

#include <span>

#include "cli/command.hpp"

namespace vkbench::cli {

/// Throws UsageError and DeviceError.
Exit run(std::span<char*> arguments);

}  // namespace vkbench::cli
