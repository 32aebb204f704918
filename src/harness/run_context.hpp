#pragma once

#include <thread>

#include "harness/harness.hpp"
#include "harness/profile/counters.hpp"
#include "harness/rig.hpp"

namespace vkbench::harness {

class SteadyStopwatch final : public Stopwatch {
 public:
  Nanoseconds now() override { return std::chrono::steady_clock::now() - start_; }
  void sleep(Nanoseconds duration) override { std::this_thread::sleep_for(duration); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What all the cases of a run share.
struct RunContext {
  const Settings& settings;
  const Observer& observer;
  gpu::Instance& instance;
  std::unique_ptr<gpu::Device> device;
  CounterSet counters;

  SteadyStopwatch stopwatch{};
  DeviceClock clock{device->info()};
  OpenDevice target{device.get(), &clock, settings.timeout};
  Rig rig{target};
  ClockGovernor governor{stopwatch, rig, settings.heat && !device->info().is_software()};
  bool file_error = false;
};

}  // namespace vkbench::harness
