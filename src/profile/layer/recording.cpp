#include "profile/layer/recording.hpp"

#include "profile/layer/device.hpp"

namespace vkbench::profile::layer {
namespace {

void inherit(const Label& label, Mark& mark) {
  for (Call& call : mark.earlier)
    if (!call.label) call.label = label;
  if (!mark.last.label) mark.last.label = label;
}

}  // namespace

Recording::Recording(Device& device, VkCommandBuffer handle, std::uint32_t family, Reader reader,
                     std::shared_ptr<const OwnCommands> own)
    : device_(&device),
      handle_(handle),
      family_(family),
      reader_(reader),
      can_copy_queries_(device.driver.can_copy_queries(family)),
      own_(std::move(own)) {}

bool Recording::add_part() {
  std::shared_ptr<const QueryBlock> block = device_->supplies.query_block(family_);
  if (!block) {
    device_->warn("the driver had no memory for timestamps, so some work is left out");
    return false;
  }
  parts_.push_back({std::move(block)});
  return true;
}

void Recording::stamp(Call call) {
  if (reader_ == Reader::nobody)
    return device_->warn("some work is left out, since it ran on a queue that cannot time it");
  const DeviceFunctions& vk = device_->vk;
  if (!has_spare_query_) {
    if (!add_part()) return;
    const QueryBlock& block = *parts_.back().block;
    if (reader_ != Reader::host)
      vk.vkCmdResetQueryPool(handle_, block.pool, block.first, QueryBlock::size);
  }
  auto& [block, marks, copied] = parts_.back();
  vk.vkCmdWriteTimestamp(handle_, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, block->pool,
                         block->first + static_cast<std::uint32_t>(marks.size()));
  // Once lavapipe has drawn, it takes a timestamp only at the next barrier, even an empty one.
  if (device_->driver.is_lavapipe())
    vk.vkCmdPipelineBarrier(handle_, VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT,
                            VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, 0, 0, nullptr, 0, nullptr, 0,
                            nullptr);
  marks.push_back({std::move(call), std::exchange(untimed_, {})});
  has_spare_query_ = marks.size() < QueryBlock::size;
  is_running_ = true;
}

void Recording::stamp_untimed() {
  if (untimed_.empty()) return;
  Call last = std::move(untimed_.back());
  untimed_.pop_back();
  stamp(std::move(last));
}

void Recording::begin_work() {
  stamp_untimed();
  if (!is_running_ && !is_in_pass_) stamp({});
}

void Recording::end_work(Call call) {
  if (!is_in_pass_) stamp(is_running_ ? std::move(call) : Call{});
}

void Recording::add_untimed(Call call, const Issue& issue) {
  if (untimed_.empty()) begin_work();
  issue(handle_);
  if (is_running_) untimed_.push_back(std::move(call));
}

void Recording::begin_wait() {
  if (is_in_pass_) return;
  stamp_untimed();
  is_running_ = false;
}

void Recording::begin_pass(VkRenderingFlags flags) {
  const bool resumes = (flags & VK_RENDERING_RESUMING_BIT) != 0;
  will_suspend_ = (flags & VK_RENDERING_SUSPENDING_BIT) != 0;
  splits_pass_ |= resumes || will_suspend_;
  if (!resumes) begin_work();
  if (!resumes && will_suspend_) copy_all_values();  // There may be no later chance
  is_in_pass_ = true;
}

void Recording::end_pass(const Label& label) {
  is_in_pass_ = will_suspend_;
  end_work({.work = Work::drawing, .label = label});
}

void Recording::begin_snapshot(std::shared_ptr<Snapshot> snapshot) {
  snapshots_.emplace_back(std::move(snapshot))->record_before(handle_);
  stamp({Work::overhead});
}

void Recording::end_snapshot() {
  snapshots_.back()->record_after(handle_);
  stamp({Work::overhead});
}

/// Each execution gets its own copy of the values, since a secondary may run many times at once.
void Recording::execute(std::shared_ptr<const Recording> secondary, const Label& label) {
  stamp_untimed();
  const bool can_copy = reader_ != Reader::primary && can_capture() && !secondary->splits_pass_;
  if (secondary->splits_pass_ && !is_in_pass_) copy_all_values();
  const bool is_opaque = !can_copy && !secondary->splits_pass_ && !secondary->parts_.empty();
  if (is_opaque) begin_work();
  device_->vk.vkCmdExecuteCommands(handle_, 1, &secondary->handle_);
  if (is_opaque) end_work({.work = Work::other, .label = label});
  if (secondary->splits_pass_) is_in_pass_ = secondary->is_in_pass_;

  bool follows_work = is_running_;
  for (const Part& part : can_copy ? secondary->parts() : std::span<const Part>{}) {
    if (!add_part()) break;
    std::vector<Mark>& marks = parts_.back().marks = part.marks;
    if (std::exchange(follows_work, false)) marks.front().last.work = Work::overhead;
    for (Mark& mark : marks) inherit(label, mark);
    copy_values(*part.block, parts_.back());
    has_spare_query_ = false;
  }
  if (can_copy && !secondary->parts_.empty()) stamp({Work::overhead});
  std::ranges::copy(secondary->snapshots_, std::back_inserter(snapshots_));
  secondaries_.push_back(std::move(secondary));
}

void Recording::copy_values(const QueryBlock& from, Part& to) {
  if (to.copied == to.marks.size()) return;
  // An earlier run of this command buffer may have written the same values.
  if (!std::exchange(has_copied_, true))
    record_barrier(device_->driver, handle_, VK_PIPELINE_STAGE_TRANSFER_BIT,
                   VK_PIPELINE_STAGE_TRANSFER_BIT);
  device_->vk.vkCmdCopyQueryPoolResults(
      handle_, from.pool, from.first + static_cast<std::uint32_t>(to.copied),
      static_cast<std::uint32_t>(to.marks.size() - to.copied), to.block->buffer,
      to.block->offset_of(to.copied), sizeof(std::uint64_t),
      VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  to.copied = to.marks.size();
}

void Recording::copy_all_values() {
  for (Part& part : parts_)
    if (reader_ == Reader::itself) copy_values(*part.block, part);
  if (has_copied_)
    record_barrier(device_->driver, handle_, VK_PIPELINE_STAGE_TRANSFER_BIT,
                   VK_PIPELINE_STAGE_HOST_BIT);
}

void Recording::finish() {
  stamp_untimed();
  if (!is_in_pass_) return copy_all_values();
  // Whatever was not copied before the pass never reaches the host.
  if (reader_ != Reader::itself) return;
  for (Part& part : parts_) part.marks.resize(part.copied);
}

}  // namespace vkbench::profile::layer
