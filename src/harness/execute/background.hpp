#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "harness/execute/job.hpp"

namespace vkbench::harness {

/// Runs `body` while `path`, if there is one, runs over and over on another thread.
template <class Body>
void with_background(const RecordedRun* path, const Body& body) {
  if (path == nullptr) return body();
  std::atomic<bool> under_way = false;
  std::packaged_task<void(std::stop_token)> task([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      path->run();
      under_way = true;
    }
  });
  std::future<void> ended = task.get_future();
  std::jthread thread(std::move(task));
  while (!under_way &&
         ended.wait_for(std::chrono::microseconds(100)) != std::future_status::ready) {
  }
  if (under_way) body();
  thread.request_stop();
  ended.get();
}

}  // namespace vkbench::harness
