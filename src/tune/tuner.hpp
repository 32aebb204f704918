#pragma once

#include "tune/task.hpp"
#include "worker/worker.hpp"

// The parent's side of a search. It keeps the records, and replaces each worker that dies.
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
  bool has_gained = false;  ///< By its latest trial
};

struct Observer {
  std::function<void(const SearchStatus&)> searching;
  std::function<void()> interrupted;  ///< Before the best so far is measured afresh
  worker::ShowProgress confirming;
};

/// Searches each size, and holds the finals. The run has a Search for each, and the finalists that
/// passed. Empty if it is interrupted before any trial. Throws UsageError and DeviceError.
std::optional<Run> tune(const Task& task, const Observer& observer);

}  // namespace vkbench::tune
