#pragma once

#include <atomic>
#include <memory>

#include "vkbench/units.hpp"

namespace vkbench::os {

/// Makes a closed pipe and a file-size limit fail a write, and not end the process.
void survive_failed_writes();

/// A flag that a process shares with its workers.
std::atomic<bool>& interruption();
/// From now on the first Ctrl-C or SIGTERM only sets that flag; a second ends the process.
void catch_interrupts();
void stop_catching_interrupts();

/// Calls `handler` from a signal once in each `period`, for as long as the result is held.
std::shared_ptr<void> call_periodically(void (*handler)(int), Nanoseconds period);

}  // namespace vkbench::os
