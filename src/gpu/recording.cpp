#include "gpu/recording.hpp"

#include <algorithm>

namespace vkbench::gpu {

VulkanRecording::VulkanRecording(Context& context, std::shared_ptr<Pipelines> pipelines,
                                 std::span<const Step> steps, const Bindings& bindings, Wait wait,
                                 bool timestamps)
    : context_(&context), wait_(wait), encoder_(context, std::move(pipelines), steps, bindings) {
  if (timestamps)
    encode_with_timestamps(steps);
  else
    for (const Step& step : steps) encoder_.encode(step);
  if (wait == Wait::poll) encode_completion_word();
  encoder_.commands().end();
}

void VulkanRecording::encode_with_timestamps(std::span<const Step> steps) {
  using Stage = vk::PipelineStageFlagBits;
  const auto starts_pass = [&](const Step& step) {
    return &step != steps.data() && !step.pass.empty();
  };
  stamp_count_ = 2 + static_cast<std::uint32_t>(std::ranges::count_if(steps, starts_pass));
  stamps_ = context_->device().createQueryPool({{}, vk::QueryType::eTimestamp, stamp_count_});

  const vk::raii::CommandBuffer& commands = encoder_.commands();
  std::uint32_t stamp = 0;
  commands.resetQueryPool(*stamps_, 0, stamp_count_);
  commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp++);
  for (const Step& step : steps) {
    if (starts_pass(step)) commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp++);
    encoder_.encode(step);
  }
  commands.writeTimestamp(Stage::eBottomOfPipe, *stamps_, stamp);
}

void VulkanRecording::encode_completion_word() {
  using Stage = vk::PipelineStageFlagBits;
  // On V3D the word would be a kernel job of its own, as costly as the work that it reports.
  if (context_->physical().info().driver_id == "MesaV3DV") return;
  auto word = std::make_unique<Allocation>(*context_, sizeof(std::uint32_t), Memory::host);
  if (!word->coherent()) return;
  word_ = std::move(word);
  const vk::raii::CommandBuffer& commands = encoder_.commands();
  record_barrier(commands, encoder_.stages(), Stage::eTransfer | Stage::eHost);
  commands.fillBuffer(word_->buffer(), 0, sizeof(std::uint32_t), 1);
  record_barrier(commands, Stage::eTransfer, Stage::eHost);
}

Completion VulkanRecording::submit() {
  const vk::CommandBuffer commands = *encoder_.commands();
  if (wait_ == Wait::fence) return context_->run_and_wait(commands);
  if (wait_ == Wait::queue_idle) return context_->run_and_idle(commands);
  if (!word_) return context_->run_and_poll_fence(commands);
  return context_->run_and_poll_word(commands, *reinterpret_cast<std::uint32_t*>(word_->mapped()));
}

Completion VulkanRecording::run() {
  return context_->guarded([&] {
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
  if (wait_ == Wait::fence) return "fence";
  if (wait_ == Wait::queue_idle) return "queue idle";
  return word_ ? "polled word" : "polled fence";
}

}  // namespace vkbench::gpu
