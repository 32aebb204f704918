#pragma once

#include <cstdio>
#include <optional>

namespace vkbench::os {

/// The width of `stream` in columns. Empty unless it is a terminal that takes escape codes.
std::optional<unsigned> terminal_columns(std::FILE* stream);

}  // namespace vkbench::os
