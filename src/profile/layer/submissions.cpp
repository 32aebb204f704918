#include "profile/layer/submissions.hpp"

#include "profile/layer/device.hpp"
#include "profile/layer/link.hpp"

namespace vkbench::profile::layer {
namespace {

using Reader = Recording::Reader;

constexpr std::uint64_t not_written = UINT64_MAX;
/// The device may be waiting for the very thread that waits here.
constexpr std::chrono::seconds longest_wait(10);

/// The device writes these values while the host looks.
std::atomic_ref<std::uint64_t> value_of(const QueryBlock& block, std::size_t index) {
  return std::atomic_ref(block.values[index]);
}

void note_time(Usage& usage, std::uint64_t ticks, const Driver& driver) {
  constexpr double longest_ns = 1e7;  // So that a first call that compiles counts for little
  ++usage.timed_calls;
  usage.timed_ns += static_cast<std::uint64_t>(std::min(
      static_cast<double>(ticks) * driver.facts.properties.limits.timestampPeriod, longest_ns));
}

/// Gives a run blocks of its own, and the commands that fill them. It changes nothing on failure.
void add_value_copier(Device& device, Submissions::Run& run) {
  const std::uint32_t family = run.queue->family;
  const auto copier = device.supplies.commands(
      family, VK_COMMAND_BUFFER_LEVEL_PRIMARY,
      blank<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO));
  if (!copier) return;
  constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
  record_barrier(device.driver, copier->handle, transfer, transfer);
  std::vector<std::shared_ptr<const QueryBlock>> blocks;
  for (const Recording::Part& part : run.recording->parts()) {
    const auto& block = blocks.emplace_back(device.supplies.query_block(family));
    if (!block) return;
    const VkBufferCopy region{part.block->offset_of(0), block->offset_of(0),
                              part.marks.size() * sizeof(std::uint64_t)};
    if (region.size > 0)
      device.vk.vkCmdCopyBuffer(copier->handle, part.block->buffer, block->buffer, 1, &region);
  }
  record_barrier(device.driver, copier->handle, transfer, transfer | VK_PIPELINE_STAGE_HOST_BIT);
  if (device.vk.vkEndCommandBuffer(copier->handle) != VK_SUCCESS) return;
  run.blocks = std::move(blocks);
  run.value_copier = copier;
}

}  // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): encoding a message throws only without memory
Submissions::~Submissions() {
  poll();
  for (const Fenced& each : fenced_) {
    wait_for(each.fence, longest_wait);
    device_->vk.vkDestroyFence(device_->driver.handle, each.fence, nullptr);
  }
}

Submissions::Run Submissions::prepare(const Queue& queue, CommandBuffer& commands, bool may_add) {
  if (!commands.is_simultaneous) retire(commands.handle);
  std::shared_ptr<Recording> twin = device_->take_twin(commands);
  if (twin && !std::ranges::all_of(twin->snapshots(), &Snapshot::check_still_valid)) twin = nullptr;
  Run run{.queue = &queue,
          .original = commands.handle,
          .recording = twin ? twin : commands.recording,
          .is_twin = twin != nullptr,
          .label = queue.labels.innermost()};
  for (const Recording::Part& part : run.recording->parts()) run.blocks.push_back(part.block);
  if (commands.is_simultaneous && may_add && !twin && !run.blocks.empty() &&
      !run.recording->ends_in_pass())
    add_value_copier(*device_, run);
  for (const auto& block : run.blocks) {
    for (std::size_t index = 0; index < QueryBlock::size; ++index)
      value_of(*block, index).store(not_written, std::memory_order_relaxed);
    if (run.recording->reader() == Reader::host)
      device_->vk.vkResetQueryPool(device_->driver.handle, block->pool, block->first,
                                   QueryBlock::size);
  }
  for (const auto& snapshot : run.recording->snapshots()) snapshot->note_submitted();
  return run;
}

VkResult Submissions::submit(const Queue& queue, std::vector<Run> runs,
                             const std::function<VkResult()>& submit) {
  // They go on the list first, since another thread may see them end before `submit` returns.
  std::unique_lock lock(mutex_);
  std::list<Run>& running = running_[&queue];
  const std::int64_t now = host_ns();
  for (Run& run : runs) {
    if (run.blocks.empty()) continue;
    run.submitted_ns = now;
    run.stall_ns = Stall::take_ns();
    running.push_back(run);
    ++runs_of_[run.original];
  }
  lock.unlock();
  const VkResult result = submit();
  if (result == VK_SUCCESS) {
    std::erase_if(runs, [](const Run& run) { return !run.is_twin && !run.value_copier; });
    if (!runs.empty()) hold_until_complete(queue, std::move(runs));
    poll();
    return result;
  }
  lock.lock();
  while (!running.empty() && running.back().submitted_ns == now)
    forget(running, std::prev(running.end()));
  return result;
}

void Submissions::hold_until_complete(const Queue& queue, std::vector<Run> runs) {
  const auto info = blank<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
  VkFence fence = VK_NULL_HANDLE;
  if (device_->vk.vkCreateFence(device_->driver.handle, &info, nullptr, &fence) == VK_SUCCESS)
    device_->vk.vkQueueSubmit(queue.handle, 0, nullptr, fence);
  else
    fence = VK_NULL_HANDLE;  // The runs are then held until the device goes
  const std::scoped_lock lock(mutex_);
  fenced_.push_back({fence, std::move(runs)});
}

bool Submissions::wait_for(VkFence fence, std::chrono::nanoseconds longest) const {
  return fence != VK_NULL_HANDLE &&
         device_->vk.vkWaitForFences(device_->driver.handle, 1, &fence, VK_TRUE, longest.count()) ==
             VK_SUCCESS;
}

bool Submissions::has_ended(const Run& run) const {
  const std::span parts = run.recording->parts();
  for (std::size_t part = parts.size(); part-- > 0;) {
    const QueryBlock& block = *run.blocks[part];
    const std::size_t count = parts[part].marks.size();
    if (run.recording->reader() == Reader::host && parts[part].copied == 0 &&
        device_->vk.vkGetQueryPoolResults(
            device_->driver.handle, block.pool, block.first, static_cast<std::uint32_t>(count),
            count * sizeof(std::uint64_t), block.values, sizeof(std::uint64_t),
            VK_QUERY_RESULT_64_BIT) != VK_SUCCESS)
      return false;
    for (std::size_t index = count; index-- > 0;)
      if (value_of(block, index).load(std::memory_order_acquire) == not_written) return false;
  }
  return true;
}

Execution Submissions::execution_of(const Run& run) const {
  Execution execution{device_->driver.facts.id,
                      process_,
                      run.queue->number,
                      device_->driver.families.at(run.queue->family).timestampValidBits,
                      run.submitted_ns,
                      host_ns(),
                      run.stall_ns};
  const auto add_span = [&](const Call& call, std::uint64_t ticks, bool is_untimed) {
    const Label& label = call.label ? call.label : run.label;
    if (label && *label != execution.labels.back()) execution.labels.push_back(*label);
    execution.spans.push_back({ticks, call.pipeline ? call.pipeline->announce() : 0,
                               call.snapshot != nullptr ? call.snapshot->save() : 0, call.grid,
                               label ? static_cast<std::uint32_t>(execution.labels.size() - 1) : 0,
                               call.work, is_untimed});
  };
  auto block = run.blocks.begin();
  for (const Recording::Part& part : run.recording->parts()) {
    for (const Mark& mark : part.marks) {
      const std::uint64_t ticks =
          value_of(**block, &mark - part.marks.data()).load(std::memory_order_relaxed);
      if (mark.last.usage != nullptr && mark.earlier.empty() && !execution.spans.empty())
        note_time(*mark.last.usage, ticks - execution.spans.back().end_ticks, device_->driver);
      for (const Call& call : mark.earlier) add_span(call, ticks, true);
      add_span(mark.last, ticks, false);
    }
    ++block;
  }
  return execution;
}

std::list<Submissions::Run>::iterator Submissions::forget(std::list<Run>& runs,
                                                          std::list<Run>::iterator run) {
  if (--runs_of_[run->original] == 0) runs_of_.erase(run->original);
  return runs.erase(run);
}

void Submissions::poll() {
  const std::scoped_lock lock(mutex_);
  std::vector<Execution> ended;
  for (auto& [queue, runs] : running_)
    for (; !runs.empty() && has_ended(runs.front()); forget(runs, runs.begin()))
      ended.push_back(execution_of(runs.front()));
  if (!ended.empty()) tell(std::move(ended));
  for (auto each = fenced_.begin(); each != fenced_.end();) {
    if (!wait_for(each->fence, {})) break;
    const Stall stall;  // Freeing a snapshot's memory is slow
    device_->vk.vkDestroyFence(device_->driver.handle, each->fence, nullptr);
    each = fenced_.erase(each);
  }
}

void Submissions::retire(VkCommandBuffer original) {
  std::unique_lock lock(mutex_);
  if (!runs_of_.contains(original)) return;
  lock.unlock();
  poll();
  lock.lock();
  for (auto& [queue, runs] : running_) {
    for (auto run = runs.begin(); run != runs.end() && runs_of_.contains(original);) {
      if (run->original == original && has_ended(*run)) tell(std::vector{execution_of(*run)});
      run = run->original == original ? forget(runs, run) : std::next(run);
    }
  }
}

void Submissions::finish_copying(const void* resource) {
  const std::scoped_lock lock(mutex_);
  for (const Fenced& each : fenced_)
    for (const Run& run : each.runs)
      for (const auto& snapshot : run.recording->snapshots())
        if (snapshot->reads(resource)) wait_for(each.fence, longest_wait);
}

}  // namespace vkbench::profile::layer
