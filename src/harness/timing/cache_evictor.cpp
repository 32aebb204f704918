#include "harness/timing/cache_evictor.hpp"

#include <numeric>

#include "os/memory.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::harness {
namespace {

void sweep_caches(Bench& bench) {
  const DeviceInfo& device = bench.device();
  const std::uint64_t size = program::bytes_to_empty_caches(!device.unified_memory);
  const std::uint32_t workgroup_size = device.fit_workgroup(256);
  constexpr std::uint64_t window = 32 * MiB;
  const Buffer buffer = bench.scratch(size);
  for (std::uint64_t start = 0; start < size; start += window)
    bench.commands().dispatch({.shader = shaders::cache_evict,
                               .groups = window / 16 / workgroup_size,
                               .workgroup_size = workgroup_size,
                               .buffers = {buffer.slice(start, window)}});
}

}  // namespace

void CacheEvictor::evict(Processor processor) {
  if (processor == Processor::cpu || target_.device->info().is_software()) return evict_from_host();
  if (!on_device_) on_device_.emplace(sweep_caches, target_);
  on_device_->recorded().run();
}

void CacheEvictor::evict_from_host() {
  if (on_host_.empty()) {
    const std::uint64_t cache = os::last_level_cache_bytes();
    on_host_.assign(std::clamp(2 * cache, 32 * MiB, 128 * MiB) / sizeof(std::uint64_t), 1);
  }
  on_host_.front() = std::reduce(on_host_.begin(), on_host_.end());
}

}  // namespace vkbench::harness
