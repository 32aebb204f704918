#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "vkbench/result.hpp"

namespace vkbench::os {

struct BoardState {
  Params facts;  ///< board, temperature_c, throttled and throttling, where each is exposed
  std::optional<std::string> warning;
};

/// The state of a single-board computer such as a Raspberry Pi. Empty on any other machine.
BoardState read_board(const std::filesystem::path& sysfs = "/sys");

}  // namespace vkbench::os
