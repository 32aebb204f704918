#include "vulkan/recording.hpp"

#include <algorithm>

#include "base/names.hpp"
#include "program/abilities.hpp"

namespace vkbench::vulkan {

VulkanRecording::VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                                 std::span<const program::Step> steps, Resources resources,
                                 RecordingMode mode)
    : context_(&context),
      mode_(mode),
      end_(context.device(), context.physical().info()),
      encoder_(context, std::move(pipelines), steps, resources) {
  if (mode.timestamps)
    encode_with_timestamps(steps);
  else
    for (const program::Step& step : steps) encoder_.encode(step);
  // An event makes nothing visible by itself, and waits only for the stages that it names.
  if (mode.for_host)
    record_host_barrier(encoder_.commands(),
                        polls_event() ? encoder_.stages() : vk::PipelineStageFlags());
  if (polls_event())
    end_.record(encoder_.commands(), encoder_.stages());
  else
    end_.record(encoder_.commands());
  encoder_.commands().end();
}

void VulkanRecording::encode_with_timestamps(std::span<const program::Step> steps) {
  using Stage = vk::PipelineStageFlagBits;
  const auto starts_pass = [&](const program::Step& step) {
    return &step != steps.data() && !step.pass.empty();
  };
  stamp_count_ = 2 + static_cast<std::uint32_t>(std::ranges::count_if(steps, starts_pass));
  stamps_ = context_->device().createQueryPool({{}, vk::QueryType::eTimestamp, stamp_count_});

  const vk::raii::CommandBuffer& commands = encoder_.commands();
  std::uint32_t stamp = 0;
  commands.resetQueryPool(*stamps_, 0, stamp_count_);
  bool is_copying = false;
  const auto write_stamp = [&] {
    // Add the barrier only where it is needed, since its own cost falls inside the span.
    if (std::exchange(is_copying, false) &&
        program::quirks_of(context_->physical().info()).stamps_pass_copies)
      commands.pipelineBarrier(Stage::eTransfer, Stage::eBottomOfPipe, {}, vk::MemoryBarrier(), {},
                               {});
    commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp++);
  };
  write_stamp();
  for (const program::Step& step : steps) {
    if (starts_pass(step)) write_stamp();
    encoder_.encode(step);
    is_copying = !std::holds_alternative<program::Dispatch>(step.command) ||
                 (is_copying && step.order == Order::overlapping);
  }
  write_stamp();
}

Completion VulkanRecording::run() {
  return context_->guarded("running work on the device", [&] {
    Completion completion = context_->run(*encoder_.commands(), end_, mode_.wait);
    if (mode_.for_host) context_->note_host_barrier();
    if (stamp_count_ == 0) return completion;
    constexpr std::size_t stride = sizeof(std::uint64_t);
    auto [status, ticks] = stamps_.getResults<std::uint64_t>(0, stamp_count_, stamp_count_ * stride,
                                                             stride, vk::QueryResultFlagBits::e64);
    if (status == vk::Result::eSuccess) completion.ticks = std::move(ticks);
    return completion;
  });
}

std::string VulkanRecording::wait_name() const {
  if (mode_.wait == Wait::fence) return fence_wait_name;
  if (mode_.wait == Wait::queue_idle) return queue_idle_wait_name;
  return polls_event() ? "polled event" : "polled fence";
}

}  // namespace vkbench::vulkan
