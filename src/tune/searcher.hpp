#pragma once

#include "tune/task.hpp"
#include "worker/worker.hpp"

// The worker's side of a search.
namespace vkbench::tune {

/// Sends a line for each Entry. It may return before the goal is reached, and may end the process.
void search(const Task& task, const SearchJob& job, const worker::Worker& worker);

}  // namespace vkbench::tune
