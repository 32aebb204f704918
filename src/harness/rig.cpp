#include "harness/rig.hpp"

#include <unistd.h>

#include <numeric>

#include "core/statistics.hpp"
#include "shaders.hpp"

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

/// Vulkan does not tell the size of a cache. These are twice the largest of each kind.
void sweep_caches(Bench& bench) {
  const DeviceInfo& device = bench.device();
  const std::uint64_t size = device.unified_memory ? 32 * MiB : 256 * MiB;
  const std::uint32_t workgroup_size = device.fit_workgroup(256);
  constexpr std::uint64_t window = 32 * MiB;
  const Buffer buffer = bench.scratch(size);
  for (std::uint64_t start = 0; start < size; start += window)
    bench.commands().dispatch({.shader = shaders::cache_evict,
                               .groups = window / 16 / workgroup_size,
                               .workgroup_size = workgroup_size,
                               .buffers = {buffer.slice(start, window)}});
}

Workload declared_by(const Prepare& prepare, const DeviceInfo& device) {
  Bench bench(device);
  prepare(bench);
  return bench.workload();
}

}  // namespace

Rig::Kernel::Kernel(const Prepare& prepare, const OpenDevice& target, const RunMode& mode)
    : workload_(declared_by(prepare, target.device->info())),
      job_(workload_, target),
      path_(job_.record(mode)) {}

double Rig::canary_ns() {
  if (!canary_)
    canary_ = std::make_unique<Kernel>(chain(target_.device->info().subgroup_size, 1), target_,
                                       RunMode{.timestamps = target_.clock->trusted()});
  std::vector<double> runs_ns(3);
  for (double& ns : runs_ns) {
    const Sample sample = canary_->run();
    ns = sample.device_ns.value_or(sample.host_ns);
  }
  return median(std::move(runs_ns));
}

double Rig::canary_noise_ns() {
  constexpr double waking_from_a_fence_ns = 50'000;
  return target_.clock->trusted() ? 2 * target_.clock->resolution_ns() : waking_from_a_fence_ns;
}

void Rig::load() {
  constexpr double burst_ns = 4e6;
  constexpr std::uint64_t most_groups = 1 << 20;
  if (!heater_) heater_ = std::make_unique<Kernel>(chain(256, heater_groups_), target_, RunMode{});
  if (heater_->run().host_ns < burst_ns && heater_groups_ < most_groups) {
    heater_groups_ *= 2;
    heater_.reset();
  }
}

void Rig::evict(Processor processor) {
  if (processor == Processor::cpu || target_.device->info().is_software()) return evict_from_host();
  if (!evictor_) evictor_ = std::make_unique<Kernel>(sweep_caches, target_, RunMode{});
  evictor_->run();
}

void Rig::evict_from_host() {
  if (host_evictor_.empty()) {
    const auto cache = static_cast<std::uint64_t>(std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE)));
    host_evictor_.assign(std::clamp(2 * cache, 32 * MiB, 128 * MiB) / sizeof(std::uint64_t), 1);
  }
  host_evictor_.front() = std::reduce(host_evictor_.begin(), host_evictor_.end());
}

}  // namespace vkbench::harness
