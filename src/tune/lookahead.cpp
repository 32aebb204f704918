#include "tune/lookahead.hpp"

#include "os/activity.hpp"

namespace vkbench::tune {

Lookahead::Lookahead(std::size_t helpers, std::function<Prepared(Point)> prepare)
    : prepare_(std::move(prepare)) {
  for (std::size_t number = 0; number < helpers; ++number)
    helpers_.emplace_back([this, number](const std::stop_token& stop) { help(stop, number); });
}

void Lookahead::help(const std::stop_token& stop, std::size_t number) {
  os::become_helper(number);
  std::unique_lock lock(turn_);
  while (changed_.wait(lock, stop, [this] { return !ordered_.empty(); }) &&
         !stop.stop_requested()) {
    const Point point = ordered_.front();
    ordered_.pop_front();
    lock.unlock();
    Prepared prepared = prepare_(point);
    lock.lock();
    ready_.push_back(std::move(prepared));
    changed_.notify_all();
  }
}

void Lookahead::order(Point point) {
  const std::scoped_lock lock(turn_);
  ++outstanding_;
  ordered_.push_back(point);
  changed_.notify_all();
}

Prepared Lookahead::take() {
  std::unique_lock lock(turn_);
  changed_.wait(lock, [this] { return !ready_.empty(); });
  --outstanding_;
  Prepared prepared = std::move(ready_.front());
  ready_.pop_front();
  return prepared;
}

void Lookahead::wait_for_all() {
  std::unique_lock lock(turn_);
  changed_.wait(lock, [this] { return ready_.size() == outstanding_; });
}

}  // namespace vkbench::tune
