#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>

#include "vkbench/units.hpp"

namespace vkbench::vulkan {

/// Bounds a call that has no time-out of its own, by making it on a thread that can be left behind.
class Watchdog {
 public:
  Watchdog() = default;
  Watchdog(const Watchdog&) = delete;
  Watchdog& operator=(const Watchdog&) = delete;
  ~Watchdog() { post({}); }

  /// False if `call` is still running after `limit`. The watchdog is then spent, and whatever the
  /// call uses must never be destroyed.
  bool finishes(std::function<void()> call, Nanoseconds limit) {
    Task task(std::move(call));
    std::future<void> done = task.get_future();
    post(std::move(task));
    if (done.wait_for(limit) == std::future_status::timeout) {
      worker_.detach();
      return false;
    }
    done.get();
    return true;
  }

 private:
  using Task = std::packaged_task<void()>;
  struct Mailbox {
    std::mutex mutex;
    std::condition_variable posted;
    std::optional<Task> task;
  };

  /// An empty task ends the worker.
  void post(Task task) {
    const std::scoped_lock lock(mailbox_->mutex);
    mailbox_->task = std::move(task);
    mailbox_->posted.notify_one();
  }

  static void serve(const std::shared_ptr<Mailbox>& mailbox) {
    for (;;) {
      std::unique_lock lock(mailbox->mutex);
      while (!mailbox->task) mailbox->posted.wait(lock);
      Task task = std::move(*mailbox->task);
      mailbox->task.reset();
      lock.unlock();
      if (!task.valid()) return;
      task();
    }
  }

  std::shared_ptr<Mailbox> mailbox_ = std::make_shared<Mailbox>();
  std::jthread worker_{serve, mailbox_};
};

}  // namespace vkbench::vulkan
