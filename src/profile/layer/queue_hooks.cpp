// Submitting work, and every way in which a program learns that it has ended.
#include <cstdlib>

#include "profile/layer/device.hpp"
#include "profile/layer/link.hpp"

namespace vkbench::profile::layer {
namespace {

/// A batch's list of command buffers, in either version of the submission.
std::span<const VkCommandBuffer> entries_of(const VkSubmitInfo& batch) {
  return {batch.pCommandBuffers, batch.commandBufferCount};
}
std::span<const VkCommandBufferSubmitInfo> entries_of(const VkSubmitInfo2& batch) {
  return {batch.pCommandBufferInfos, batch.commandBufferInfoCount};
}
void set_entries(VkSubmitInfo& batch, std::span<const VkCommandBuffer> entries) {
  batch.pCommandBuffers = entries.data();
  batch.commandBufferCount = static_cast<std::uint32_t>(entries.size());
}
void set_entries(VkSubmitInfo2& batch, std::span<const VkCommandBufferSubmitInfo> entries) {
  batch.pCommandBufferInfos = entries.data();
  batch.commandBufferInfoCount = static_cast<std::uint32_t>(entries.size());
}
VkCommandBuffer& handle_in(VkCommandBuffer& entry) { return entry; }
VkCommandBuffer& handle_in(VkCommandBufferSubmitInfo& entry) { return entry.commandBuffer; }

/// Many programs end without destroying their device. This handler is added after the driver's
/// own, and so runs while the device's memory is still there.
void report_at_exit() {
  [[maybe_unused]] static const int is_added = std::atexit([] {
    if (!owns_channel()) return;
    for (const std::shared_ptr<Device>& device : immortal<Devices>().all())
      device->submissions.poll();
  });
}

template <auto Next, class Batch>
VkResult submit(VkQueue handle, std::uint32_t count, const Batch* given, VkFence fence) {
  using Entry = decltype(entries_of(*given))::value_type;
  report_at_exit();
  Device& device = device_of(handle);
  const std::shared_ptr<const Queue> queue = device.queues.find(handle);
  std::vector<Batch> batches(given, given + count);
  std::vector<std::vector<Entry>> lists(count);
  std::vector<Submissions::Run> runs;
  for (std::uint32_t index = 0; index < count; ++index) {
    // That structure has an entry for each command buffer.
    const bool may_add =
        find_in_chain<VkBaseInStructure>(given[index].pNext,
                                         VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) == nullptr;
    for (Entry entry : entries_of(given[index])) {
      const Submissions::Run& run = runs.emplace_back(device.submissions.prepare(
          *queue, *device.command_buffers.find(handle_in(entry)), may_add));
      handle_in(lists[index].emplace_back(entry)) = run.recording->handle();
      if (run.value_copier) handle_in(lists[index].emplace_back(entry)) = run.value_copier->handle;
    }
    set_entries(batches[index], lists[index]);
  }
  return device.submissions.submit(*queue, std::move(runs), [&] {
    return (device.vk.*Next)(handle, count, batches.data(), fence);
  });
}

template <auto Next, class Handle, class... Arguments>
VkResult wait(Handle handle, Arguments... arguments) {
  Device& device = device_of(handle);
  const VkResult result = (device.vk.*Next)(handle, arguments...);
  device.submissions.poll();
  return result;
}

void note_queue(Device& device, VkQueue queue, std::uint32_t family) {
  static std::mutex mutex;
  static std::uint32_t queues = 0;
  const std::scoped_lock lock(mutex);
  if (queue != VK_NULL_HANDLE && !device.queues.find(queue))
    device.queues.add(queue, std::make_shared<Queue>(Queue{queue, family, queues++}));
}

void get_queue(VkDevice handle, std::uint32_t family, std::uint32_t index, VkQueue* queue) {
  Device& device = device_of(handle);
  device.vk.vkGetDeviceQueue(handle, family, index, queue);
  note_queue(device, *queue, family);
}

void get_queue2(VkDevice handle, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  Device& device = device_of(handle);
  device.vk.vkGetDeviceQueue2(handle, info, queue);
  note_queue(device, *queue, info->queueFamilyIndex);
}

void begin_queue_label(VkQueue handle, const VkDebugUtilsLabelEXT* label) {
  Device& device = device_of(handle);
  device.queues.find(handle)->labels.begin(*label);
  if (const auto next = device.vk.vkQueueBeginDebugUtilsLabelEXT) next(handle, label);
}

void end_queue_label(VkQueue handle) {
  Device& device = device_of(handle);
  device.queues.find(handle)->labels.end();
  if (const auto next = device.vk.vkQueueEndDebugUtilsLabelEXT) next(handle);
}

}  // namespace

Hooks queue_hooks() {
  using Functions = DeviceFunctions;
  return {VKBENCH_HOOK(vkGetDeviceQueue, get_queue),
          VKBENCH_HOOK(vkGetDeviceQueue2, get_queue2),
          VKBENCH_HOOK(vkQueueSubmit, submit<&Functions::vkQueueSubmit>),
          VKBENCH_HOOK(vkQueueSubmit2, submit<&Functions::vkQueueSubmit2>),
          VKBENCH_HOOK(vkQueueSubmit2KHR, submit<&Functions::vkQueueSubmit2>),
          VKBENCH_HOOK(vkQueueWaitIdle, wait<&Functions::vkQueueWaitIdle>),
          VKBENCH_HOOK(vkDeviceWaitIdle, wait<&Functions::vkDeviceWaitIdle>),
          VKBENCH_HOOK(vkWaitForFences, wait<&Functions::vkWaitForFences>),
          VKBENCH_HOOK(vkGetFenceStatus, wait<&Functions::vkGetFenceStatus>),
          VKBENCH_HOOK(vkGetEventStatus, wait<&Functions::vkGetEventStatus>),
          VKBENCH_HOOK(vkWaitSemaphores, wait<&Functions::vkWaitSemaphores>),
          VKBENCH_HOOK(vkWaitSemaphoresKHR, wait<&Functions::vkWaitSemaphores>),
          VKBENCH_HOOK(vkGetSemaphoreCounterValue, wait<&Functions::vkGetSemaphoreCounterValue>),
          VKBENCH_HOOK(vkGetSemaphoreCounterValueKHR, wait<&Functions::vkGetSemaphoreCounterValue>),
          VKBENCH_HOOK(vkQueueBeginDebugUtilsLabelEXT, begin_queue_label),
          VKBENCH_HOOK(vkQueueEndDebugUtilsLabelEXT, end_queue_label)};
}

}  // namespace vkbench::profile::layer
