#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "worker/death.hpp"

namespace vkbench::worker {

using Send = std::function<void(std::string_view message)>;

/// Runs `body` in a copy of this process, which must have one thread, and hands each message that
/// it sends to `receive`. The child is ended if Watched code outlasts `timeout`, if it is compiling
/// when `interrupted` is set, and whenever this process ends.
std::optional<Death> run_child(const std::function<void(const Send&)>& body, const Send& receive,
                               Nanoseconds timeout, const std::atomic<bool>& interrupted);

}  // namespace vkbench::worker
