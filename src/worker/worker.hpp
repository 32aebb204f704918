#pragma once

#include <functional>
#include <span>
#include <vector>

#include "worker/child.hpp"
#include "worker/messages.hpp"

// The child's side.
namespace vkbench::worker {

/// May compile users' shaders, and must not use Vulkan. Throws UsageError.
using MakeRequests = std::function<std::vector<harness::Request>()>;
using ShowProgress =
    std::function<void(std::size_t done, std::size_t total, const std::string& activity)>;

/// A run that is to be made, in as many workers as it takes.
struct Assignment {
  MakeRequests make_requests;
  harness::Settings settings;
  const std::atomic<bool>* interrupted;  ///< Shared with the workers
  ShowProgress show_progress;            ///< Called in a worker
  harness::SteadyStopwatch stopwatch{};
};

/// Runs the cases that are still to do in this process, and tells of each step.
void work_on(const Assignment& assignment, const harness::Progress& earlier, const Send& send);

/// Runs `body`, and sends what it throws.
void passing_on_errors(const std::function<void()>& body, const Send& send);

}  // namespace vkbench::worker
