#pragma once

#include <chrono>
#include <thread>

#include "vkbench/units.hpp"

namespace vkbench::harness {

/// The passing of time, which tests replace.
class Stopwatch {
 public:
  virtual ~Stopwatch() = default;
  /// The time since the run began.
  virtual Nanoseconds now() = 0;
  virtual void sleep(Nanoseconds duration) = 0;
};

class SteadyStopwatch final : public Stopwatch {
 public:
  /// The steady clock is the same in every process.
  explicit SteadyStopwatch(std::chrono::steady_clock::time_point start) : start_(start) {}

  Nanoseconds now() override { return std::chrono::steady_clock::now() - start_; }
  void sleep(Nanoseconds duration) override { std::this_thread::sleep_for(duration); }

 private:
  std::chrono::steady_clock::time_point start_;
};

}  // namespace vkbench::harness
