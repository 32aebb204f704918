#pragma once

#include <deque>

#include "vulkan/encoder.hpp"

namespace vkbench::vulkan {

std::vector<CounterInfo> list_counters(const PhysicalDevice& physical);

/// Submissions recorded inside performance queries, under the profiling lock.
class CounterQuery {
 public:
  CounterQuery(Context& context, const std::shared_ptr<Pipelines>& pipelines,
               std::span<const std::uint32_t> counters, std::span<const program::Steps> submissions,
               Resources resources);

  CounterReadings collect(const std::function<void()>& before_pass);

 private:
  class ProfilingLock {
   public:
    explicit ProfilingLock(const Context& context);
    ProfilingLock(const ProfilingLock&) = delete;
    ProfilingLock& operator=(const ProfilingLock&) = delete;
    ~ProfilingLock() { device_->releaseProfilingLockKHR(); }

   private:
    const vk::raii::Device* device_;
  };

  Context* context_;
  ProfilingLock lock_;  // First, so that it is held for as long as the command buffers exist
  std::vector<vk::PerformanceCounterKHR> counters_;
  std::uint32_t passes_ = 0;
  vk::raii::QueryPool pool_{nullptr};
  std::deque<Encoder> encoders_;
};

}  // namespace vkbench::vulkan
