#pragma once

#include <optional>
#include <string>
#include <vector>

#include "os/activity.hpp"
#include "vkbench/units.hpp"

// Why a worker died, from its last activity, in words for the user.
namespace vkbench::worker {

/// The driver's compiler may take this many times --timeout for one shader.
inline constexpr int timeouts_to_compile = 12;

struct Death {
  os::ExternalCode external = os::ExternalCode::none;
  std::string cause;  ///< And the remedy
  bool hung = false;
  std::vector<std::size_t> suspects{};  ///< The cases that may have caused it
};

/// `status` is from waitpid. Empty if it means success.
std::optional<Death> death_by_status(int status);
Death death_by_hanging(os::Activity& stuck, Nanoseconds waited);

}  // namespace vkbench::worker
