#include "profile/layer/command_buffer.hpp"

#include "base/splitmix.hpp"
#include "profile/layer/device.hpp"
#include "profile/layer/link.hpp"

namespace vkbench::profile::layer {
namespace {

Recording::Reader reader_for(const CommandBuffer& commands, VkCommandBufferUsageFlags flags) {
  using enum Recording::Reader;
  const Driver& driver = commands.device->driver;
  const bool is_primary = commands.level == VK_COMMAND_BUFFER_LEVEL_PRIMARY;
  if (driver.families.at(commands.family).timestampValidBits == 0 || commands.is_protected)
    return nobody;
  if (driver.resets_queries_on_host && is_primary &&
      (flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) == 0)
    return host;
  return !driver.can_copy_queries(commands.family) ? nobody : is_primary ? itself : primary;
}

/// Chance decides, since a program's command buffers may repeat with any period.
bool draw_for_sample() {
  constexpr std::uint64_t one_in = 64;
  static std::atomic<std::uint64_t> draws = 0;
  return times_every_call() || splitmix64(default_seed, draws++) % one_in == 0;
}

VkResult create_command_pool(VkDevice handle, const VkCommandPoolCreateInfo* info,
                             const VkAllocationCallbacks* allocator, VkCommandPool* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateCommandPool(handle, info, allocator, made);
  if (result == VK_SUCCESS)
    device.command_pools.add(
        *made,
        std::make_shared<CommandPool>(CommandPool{
            info->queueFamilyIndex, (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0}));
  return result;
}

void forget_command_buffer(Device& device, VkCommandBuffer handle) {
  if (device.command_buffers.remove(handle)) device.submissions.retire(handle);
}

void destroy_command_pool(VkDevice handle, VkCommandPool pool,
                          const VkAllocationCallbacks* allocator) {
  Device& device = device_of(handle);
  if (const auto known = device.command_pools.remove(pool))
    for (VkCommandBuffer commands : known->command_buffers) forget_command_buffer(device, commands);
  device.vk.vkDestroyCommandPool(handle, pool, allocator);
}

VkResult allocate_command_buffers(VkDevice handle, const VkCommandBufferAllocateInfo* info,
                                  VkCommandBuffer* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkAllocateCommandBuffers(handle, info, made);
  if (result != VK_SUCCESS) return result;
  const auto pool = device.command_pools.find(info->commandPool);
  for (VkCommandBuffer commands : std::span(made, info->commandBufferCount)) {
    pool->command_buffers.insert(commands);
    device.command_buffers.add(
        commands, std::make_shared<CommandBuffer>(CommandBuffer{&device, commands, info->level,
                                                                pool->family, pool->is_protected}));
  }
  return result;
}

void free_command_buffers(VkDevice handle, VkCommandPool pool, std::uint32_t count,
                          const VkCommandBuffer* freed) {
  Device& device = device_of(handle);
  for (VkCommandBuffer commands : std::span(freed, count)) {
    device.command_pools.find(pool)->command_buffers.erase(commands);
    forget_command_buffer(device, commands);
  }
  device.vk.vkFreeCommandBuffers(handle, pool, count, freed);
}

VkResult begin_command_buffer(VkCommandBuffer handle, const VkCommandBufferBeginInfo* info) {
  return device_of(handle).command_buffers.find(handle)->begin(*info);
}

VkResult end_command_buffer(VkCommandBuffer handle) {
  return device_of(handle).command_buffers.find(handle)->end();
}

}  // namespace

void Labels::begin(const VkDebugUtilsLabelEXT& label) {
  constexpr std::size_t deepest = 256;  // A program may never end its labels
  if (open_.size() == deepest) open_.erase(open_.begin());
  open_.push_back(
      std::make_shared<std::string>(label.pLabelName != nullptr ? label.pLabelName : ""));
}

void Labels::end() {
  if (!open_.empty()) open_.pop_back();
}

VkResult CommandBuffer::begin(VkCommandBufferBeginInfo info) {
  device->submissions.retire(handle);
  const Recording::Reader reader = reader_for(*this, info.flags);
  *this = {device,
           handle,
           level,
           family,
           is_protected,
           (info.flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) != 0,
           draw_for_sample(),
           std::make_shared<Recording>(*device, handle, family, reader)};
  const bool wants_twin = level == VK_COMMAND_BUFFER_LEVEL_SECONDARY ||
                          (info.flags & VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT) == 0 ||
                          device->needs_revocable_snapshots;
  // Both a primary and its twin may execute a secondary.
  if (is_capturing() && level == VK_COMMAND_BUFFER_LEVEL_SECONDARY)
    info.flags = (info.flags | VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT) &
                 ~VkFlags{VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  const bool is_in_pass = reader == Recording::Reader::primary &&
                          (info.flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT) != 0;
  if (is_in_pass) recording->continue_pass();
  if (is_capturing() && wants_twin && recording->can_capture() && !device->has_unknown_commands) {
    const Stall stall;
    if (const auto own = device->supplies.commands(family, level, info))
      twin = std::make_shared<Recording>(*device, own->handle, family, reader, own);
  }
  return device->vk.vkBeginCommandBuffer(handle, &info);
}

VkResult CommandBuffer::end() {
  for_each([](Recording& each) { each.finish(); });
  if (const Stall stall; twin && (device->vk.vkEndCommandBuffer(twin->handle()) != VK_SUCCESS ||
                                  twin->snapshots().empty()))
    twin = nullptr;
  bindings = {};
  return device->vk.vkEndCommandBuffer(handle);
}

void CommandBuffer::dispatch(const Issue& issue, DispatchState state) {
  Call call{pipeline ? Work::kernel : Work::other, pipeline, state.grid, labels.innermost()};
  if (call.label) state.label = *call.label;
  if (pipeline) call.usage = &pipeline->usage(state.grid, state.label);
  const bool needs_timing = times_each_call || !pipeline || call.usage->needs_timing();
  Recording& captures = twin ? *twin : *recording;
  state.is_revocable = twin != nullptr;
  const std::shared_ptr<Snapshot> snapshot =
      is_capturing() && pipeline && captures.can_capture()
          ? Snapshot::plan(*device, pipeline, bindings, std::move(state), &captures)
          : nullptr;
  for_each([&](Recording& each) {
    call.snapshot = &each == &captures ? snapshot.get() : nullptr;
    if (!needs_timing && call.snapshot == nullptr) return each.add_untimed(call, issue);
    each.begin_work();
    if (call.snapshot != nullptr) each.begin_snapshot(snapshot);
    issue(each.handle());
    each.end_work(call);
    if (call.snapshot != nullptr) each.end_snapshot();
  });
}

void CommandBuffer::execute(std::span<const VkCommandBuffer> secondaries) {
  for (VkCommandBuffer each : secondaries) {
    CommandBuffer& secondary = *device->command_buffers.find(each);
    const std::shared_ptr<Recording> its_twin = device->take_twin(secondary);
    const Recording& captures = twin ? *twin : *recording;
    for_each([&](Recording& into) {
      into.execute(&into == &captures && its_twin ? its_twin : secondary.recording,
                   labels.innermost());
    });
  }
}

Hooks command_pool_hooks() {
  return {VKBENCH_HOOK(vkCreateCommandPool, create_command_pool),
          VKBENCH_HOOK(vkDestroyCommandPool, destroy_command_pool),
          VKBENCH_HOOK(vkAllocateCommandBuffers, allocate_command_buffers),
          VKBENCH_HOOK(vkFreeCommandBuffers, free_command_buffers),
          VKBENCH_HOOK(vkBeginCommandBuffer, begin_command_buffer),
          VKBENCH_HOOK(vkEndCommandBuffer, end_command_buffer)};
}

}  // namespace vkbench::profile::layer
