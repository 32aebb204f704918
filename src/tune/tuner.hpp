#pragma once

#include "tune/task.hpp"
#include "worker/worker.hpp"

namespace vkbench::tune {

/// How the search of one size stands.
struct SearchStatus {
  struct Best {
    std::string variant;
    double ns;
  };

  std::string label;
  std::size_t tried = 0;
  std::size_t combinations = 0;
  std::size_t failed = 0;
  std::optional<Best> best{};
  bool has_gained = false;  ///< The latest trial beat the best before it
};

struct Observer {
  std::function<void(const SearchStatus&)> searching;
  std::function<void()> interrupted;  ///< Called before the best so far is confirmed
};

/// Searches each size, and confirms its best few. The run has a Search for each, and those of its
/// shortlist that passed. Empty if it is interrupted before any trial. Throws UsageError and
/// DeviceError.
std::optional<Run> tune(const Task& task, const Observer& observer);

/// Does what `tune` asks of a worker.
void work(const Task& task, const worker::Worker& worker,
          const worker::ShowProgress& show_progress);

// The worker's side of a search.

/// Sends a line for each Entry. It may return before the goal is reached, and may end the process.
void search(const Task& task, const SearchJob& job, const worker::Worker& worker);

}  // namespace vkbench::tune
