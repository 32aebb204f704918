#pragma once

#include <optional>
#include <string>

#include "core/activity.hpp"
#include "vkbench/units.hpp"

// Why a worker died, from its last activity, in words for the user.
namespace vkbench::worker {

struct Death {
  Outsider outsider = Outsider::none;
  std::string cause;  ///< And the remedy
};

/// `status` is from waitpid. Empty if it means success.
std::optional<Death> death_by_status(int status);
Death death_by_hanging(Nanoseconds waited);

}  // namespace vkbench::worker
