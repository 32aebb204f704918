#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "harness/execute/job.hpp"

namespace vkbench::harness {

/// Runs `body` while `background`, if there is one, runs over and over on another thread.
template <class Body>
void with_background(const RecordedRun* background, const Body& body) {
  if (background == nullptr) return body();
  std::atomic<bool> under_way = false;
  std::packaged_task<void(std::stop_token)> task([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      background->run();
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
