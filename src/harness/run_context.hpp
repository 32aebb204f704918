#pragma once

#include "harness/counters/counters.hpp"
#include "harness/harness.hpp"
#include "harness/safety/spot_check.hpp"
#include "harness/timing/cache_evictor.hpp"
#include "harness/timing/clock_kernels.hpp"

namespace vkbench::harness {

/// What all the cases of a run share.
struct RunContext {
  const Machine& machine;
  const Settings& settings;
  const Observer& observer;
  std::shared_ptr<vulkan::Device> device;
  CounterSet counters;

  DeviceClock clock{device->info()};
  SharedContents shared{*device};
  OpenDevice target{device.get(), &clock, &shared, settings.timeout};
  SpotCheck spot_check{target, *observer.interrupted};
  ClockKernels clock_kernels{target};
  CacheEvictor evictor{target};
  ClockGovernor governor{*machine.stopwatch, clock_kernels,
                         settings.heat && !device->info().is_software()};
};

}  // namespace vkbench::harness
