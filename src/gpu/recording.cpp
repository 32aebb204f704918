#include "gpu/recording.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace vkbench::gpu {

VulkanRecording::VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                                 std::span<const program::Step> steps, Resources resources,
                                 Wait wait, bool timestamps)
    : context_(&context), wait_(wait), encoder_(context, std::move(pipelines), steps, resources) {
  if (timestamps)
    encode_with_timestamps(steps);
  else
    for (const program::Step& step : steps) encoder_.encode(step);
  if (wait == Wait::poll && context.physical().has_cheap_events()) {
    finished_ = context.device().createEvent({});
    encoder_.commands().setEvent(*finished_, encoder_.stages());
  }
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
  commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp++);
  for (const program::Step& step : steps) {
    if (starts_pass(step)) commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp++);
    encoder_.encode(step);
  }
  commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp);
}

Completion VulkanRecording::submit() {
  const vk::CommandBuffer commands = *encoder_.commands();
  if (wait_ == Wait::fence) return context_->run_and_wait(commands);
  if (wait_ == Wait::queue_idle) return context_->run_and_idle(commands);
  return context_->run_and_poll(commands, *finished_ ? &finished_ : nullptr);
}

Completion VulkanRecording::run() {
  return context_->guarded("running work on the device", [&] {
    Completion completion = submit();
    if (stamp_count_ == 0) return completion;
    constexpr std::size_t stride = sizeof(std::uint64_t);
    auto [status, ticks] = stamps_.getResults<std::uint64_t>(0, stamp_count_, stamp_count_ * stride,
                                                             stride, vk::QueryResultFlagBits::e64);
    if (status == vk::Result::eSuccess) completion.ticks = std::move(ticks);
    return completion;
  });
}

std::string VulkanRecording::wait_name() const {
  if (wait_ == Wait::fence) return fence_wait_name;
  if (wait_ == Wait::queue_idle) return queue_idle_wait_name;
  return *finished_ ? "polled event" : "polled fence";
}

}  // namespace vkbench::gpu
