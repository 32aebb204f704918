#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "tune/trial_log.hpp"

namespace vkbench::tune {

/// A combination that is ready to run, or what came of it before that.
struct Prepared {
  Point point;
  std::variant<Tunable::Candidate, Trial> outcome;
};

/// Prepares combinations on helper threads.
class Lookahead {
 public:
  /// `prepare` must not throw.
  Lookahead(std::size_t helpers, std::function<Prepared(Point)> prepare);

  void order(Point point);
  /// How many combinations have been ordered, and not yet taken.
  std::size_t outstanding() const { return outstanding_; }
  /// The first that is ready. Something must be outstanding.
  Prepared take();
  /// Waits until all that was ordered is ready, and so no helper is at work.
  void wait_for_all();

 private:
  void help(const std::stop_token& stop, std::size_t number);

  std::function<Prepared(Point)> prepare_;
  std::size_t outstanding_ = 0;
  std::mutex turn_;
  std::condition_variable_any changed_;
  std::deque<Point> ordered_;
  std::deque<Prepared> ready_;
  std::vector<std::jthread> helpers_;
};

}  // namespace vkbench::tune
