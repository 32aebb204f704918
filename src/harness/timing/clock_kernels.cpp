#include "harness/timing/clock_kernels.hpp"

#include <thread>

#include "shaders.hpp"
#include "stats/statistics.hpp"

namespace vkbench::harness {
namespace {

Prepare chain(std::uint32_t workgroup_size, std::uint64_t groups) {
  return [=](Bench& bench) {
    bench.commands().dispatch({.shader = shaders::clock_chain,
                               .groups = groups,
                               .workgroup_size = bench.device().fit_workgroup(workgroup_size),
                               .buffers = {bench.scratch(sizeof(std::uint32_t))}});
  };
}

/// Streams enough memory to keep every core busy for about 0.3 ms.
void stream_on_every_core(Bench& bench) {
  const std::uint64_t size = 256 * KiB * std::clamp(std::thread::hardware_concurrency(), 1U, 32U);
  const std::uint32_t workgroup_size = bench.device().fit_workgroup(256);
  bench.commands().dispatch({.shader = shaders::cache_evict,
                             .groups = size / 16 / workgroup_size,
                             .workgroup_size = workgroup_size,
                             .buffers = {bench.scratch(size)}});
}

}  // namespace

Canary ClockKernels::canary() const {
  return target_.device->info().is_software() ? Canary::stream : Canary::chain;
}

double ClockKernels::canary_ns() {
  if (!canary_)
    canary_.emplace(canary() == Canary::stream ? stream_on_every_core
                                               : chain(target_.device->info().subgroup_size, 1),
                    target_, RunMode{.timestamps = target_.clock->trusted()});
  std::vector<double> runs_ns(3);
  for (double& ns : runs_ns) {
    const Sample sample = canary_->recorded().run();
    ns = sample.device_ns.value_or(sample.host_ns);
  }
  return median(std::move(runs_ns));
}

double ClockKernels::canary_noise_ns() {
  constexpr double waking_from_a_fence_ns = 50'000;
  return target_.clock->trusted() ? 2 * target_.clock->resolution_ns() : waking_from_a_fence_ns;
}

double ClockKernels::overhead_ns(Wait wait) const {
  const StandaloneRun brief(chain(1, 1), target_, {.wait = wait, .timestamps = true});
  std::vector<double> overheads_ns(9);
  for (double& ns : overheads_ns) {
    const Sample sample = brief.recorded().run();
    ns = sample.host_ns - sample.device_ns.value_or(0);
  }
  return median(std::move(overheads_ns));
}

void ClockKernels::load() {
  constexpr double burst_ns = 4e6;
  constexpr std::uint64_t most_groups = 1 << 20;
  if (!heater_) heater_.emplace(chain(256, heater_groups_), target_);
  if (heater_->recorded().run().host_ns < burst_ns && heater_groups_ < most_groups) {
    heater_groups_ *= 2;
    heater_.reset();
  }
}

}  // namespace vkbench::harness
