#pragma once

#include "tune/task.hpp"
#include "worker/child.hpp"

// The worker's side of a search.
namespace vkbench::tune {

/// One worker's part of the search of one size.
struct Stint {
  std::size_t size;
  Goal goal;
  std::span<const TrialLog> logs;  ///< One for each size
  bool checks_manifest;
  std::vector<Point>
      suspects;  ///< One of them may have crashed the last worker, so each goes alone
};

/// Sends a line for each Entry. It may return before the goal is reached, and may end the process.
void search(const Task& task, const Stint& stint, const worker::Send& send);

}  // namespace vkbench::tune
