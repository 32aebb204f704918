#include "vulkan/context.hpp"

#include <fmt/core.h>

namespace vkbench::vulkan {
namespace {

using HostClock = std::chrono::steady_clock;

vk::SubmitInfo submit_info(const vk::CommandBuffer& commands) {
  return {0, nullptr, nullptr, 1, &commands};
}

}  // namespace

std::string describe_failure(const vk::SystemError& error) {
  switch (static_cast<vk::Result>(error.code().value())) {
    case vk::Result::eErrorDeviceLost:
      return "the device was lost; see the kernel log (dmesg) for a GPU reset, or try a smaller "
             "size";
    case vk::Result::eErrorOutOfDeviceMemory:
      return "out of device memory; try a smaller size, or close other programs that use the GPU";
    case vk::Result::eErrorOutOfHostMemory:
      return "the driver ran out of host memory; try a smaller size";
    default: return fmt::format("the driver failed in {}; try --validate", error.what());
  }
}

Context::Context(std::shared_ptr<const PhysicalDevice> physical, Nanoseconds timeout)
    : physical_(std::move(physical)),
      timeout_(timeout),
      device_(physical_->create_device()),
      queue_(device_, physical_->queue_family(), 0),
      pool_(device_, vk::CommandPoolCreateInfo({}, physical_->queue_family())),
      fence_(device_, vk::FenceCreateInfo()) {}

vk::raii::CommandBuffer Context::begin_commands() const {
  vk::raii::CommandBuffers one(device_, {*pool_, vk::CommandBufferLevel::ePrimary, 1});
  one.front().begin({});
  return std::move(one.front());
}

Completion Context::run(vk::CommandBuffer commands, const EndEvent& end, Wait wait) {
  end.reset();
  Completion completion = wait == Wait::fence        ? run_and_wait(commands)
                          : wait == Wait::queue_idle ? run_and_idle(commands)
                                                     : run_and_poll(commands, end);
  if (end.is_unset()) ++dropped_submissions_;
  return completion;
}

void Context::run_to_compile(vk::CommandBuffer commands) {
  device_.resetFences(*fence_);
  queue_.submit(submit_info(commands), *fence_);
  static_cast<void>(device_.waitForFences(*fence_, VK_TRUE, UINT64_MAX));
}

Completion Context::run_and_wait(vk::CommandBuffer commands, const void* submit_chain) {
  const vk::SubmitInfo submit = submit_info(commands).setPNext(submit_chain);
  host_sees_all_writes_ = false;
  ++os::activity().changes;  // One guarded call can hold many of these
  const auto limit = static_cast<std::uint64_t>(timeout_.count());
  device_.resetFences(*fence_);
  const auto submitted = HostClock::now();
  queue_.submit(submit, *fence_);
  if (device_.waitForFences(*fence_, VK_TRUE, limit) == vk::Result::eTimeout) time_out();
  return {submitted, HostClock::now()};
}

Completion Context::run_and_idle(vk::CommandBuffer commands) {
  host_sees_all_writes_ = false;
  if (!watchdog_) watchdog_.emplace();
  const auto completion = std::make_shared<Completion>();
  const auto submit_and_idle = [this, commands, completion] {
    const vk::SubmitInfo submit = submit_info(commands);
    completion->submitted = HostClock::now();
    queue_.submit(submit);
    queue_.waitIdle();
    completion->completed = HostClock::now();
  };
  if (!watchdog_->finishes(submit_and_idle, timeout_)) time_out();
  return *completion;
}

Completion Context::run_and_poll(vk::CommandBuffer commands, const EndEvent& end) {
  // Only the fence can tell of work that ended without setting the event, so it is asked too.
  constexpr std::chrono::milliseconds between_fence_checks(2);
  const vk::SubmitInfo submit = submit_info(commands);
  host_sees_all_writes_ = false;
  device_.resetFences(*fence_);
  const auto submitted = HostClock::now();
  queue_.submit(submit, *fence_);
  if (!end.exists()) spin_on_fence(submitted);
  for (auto checked = submitted; end.is_unset();) {
    const auto now = HostClock::now();
    if (now - checked < between_fence_checks) continue;
    if (fence_.getStatus() == vk::Result::eSuccess) break;
    if (now - submitted > timeout_) time_out();
    checked = now;
  }
  const auto completed = HostClock::now();
  spin_on_fence(submitted);

  // The fence also raises an interrupt, a few microseconds later. If this core serves it, that can
  // take longer than a launch, and must not fall into the next sample.
  constexpr std::chrono::microseconds interrupt_passed(30);
  while (HostClock::now() - completed < interrupt_passed) {
  }
  return {submitted, completed};
}

void Context::spin_on_fence(HostClock::time_point since) {
  while (fence_.getStatus() != vk::Result::eSuccess)
    if (HostClock::now() - since > timeout_) time_out();
}

void Context::time_out() {
  kept_alive_ = shared_from_this();
  failure_ = fmt::format(
      "timed out: the device did not finish a submission in {}; raise --timeout, or try a smaller "
      "size",
      format_duration(timeout_.count()));
  throw DeviceLost(failure_, true);
}

void record_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags from,
                    vk::PipelineStageFlags to) {
  using Stage = vk::PipelineStageFlagBits;
  using Access = vk::AccessFlagBits;
  vk::MemoryBarrier barrier;
  if (from & Stage::eComputeShader) barrier.srcAccessMask |= Access::eShaderWrite;
  if (from & Stage::eTransfer) barrier.srcAccessMask |= Access::eTransferWrite;
  if (to & Stage::eComputeShader)
    barrier.dstAccessMask |= Access::eShaderRead | Access::eShaderWrite | Access::eUniformRead;
  if (to & Stage::eTransfer)
    barrier.dstAccessMask |= Access::eTransferRead | Access::eTransferWrite;
  if (to & Stage::eDrawIndirect) barrier.dstAccessMask |= Access::eIndirectCommandRead;
  commands.pipelineBarrier(from, to, {}, barrier, {}, {});
}

void record_host_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags then) {
  using Stage = vk::PipelineStageFlagBits;
  using Access = vk::AccessFlagBits;
  commands.pipelineBarrier(
      Stage::eComputeShader | Stage::eTransfer, Stage::eHost | then, {},
      vk::MemoryBarrier(Access::eShaderWrite | Access::eTransferWrite, Access::eHostRead), {}, {});
}

}  // namespace vkbench::vulkan
