// Faults in which the device reports success, and the work is wrong.
#include <set>

#include "layer.hpp"

namespace fault {
namespace {

struct Dispatched {
  VkDescriptorBufferInfo input;
  VkDescriptorBufferInfo output;
  int runs;
};

std::map<VkBuffer, VkDeviceMemory> memory_of;
std::map<VkDeviceMemory, unsigned char*> mapping_of;
std::map<std::uint32_t, VkDescriptorBufferInfo> latest_binding;
std::map<VkCommandBuffer, Dispatched> last_dispatch;
std::set<VkCommandBuffer> timestamped;

Hooks watch_dispatches() {
  return HOOK(vkBindBufferMemory,
              [](auto handle, auto buffer, auto memory, auto offset) {
                memory_of[buffer] = memory;
                return NEXT(vkBindBufferMemory)(handle, buffer, memory, offset);
              }) +
         HOOK(vkMapMemory,
              [](auto handle, auto memory, auto offset, auto size, auto flags, auto data) {
                const VkResult result =
                    NEXT(vkMapMemory)(handle, memory, offset, size, flags, data);
                mapping_of[memory] = static_cast<unsigned char*>(*data);
                return result;
              }) +
         HOOK(vkUpdateDescriptorSets,
              [](auto handle, std::uint32_t count, auto writes, auto... copies) {
                for (std::uint32_t index = 0; index < count; ++index)
                  latest_binding[writes[index].dstBinding] = *writes[index].pBufferInfo;
                NEXT(vkUpdateDescriptorSets)(handle, count, writes, copies...);
              }) +
         HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                last_dispatch.erase(commands);
                timestamped.erase(commands);
                latest_binding.clear();
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdWriteTimestamp,
              [](auto commands, auto... rest) {
                timestamped.insert(commands);
                NEXT(vkCmdWriteTimestamp)(commands, rest...);
              }) +
         HOOK(vkCmdDispatch, [](auto commands, auto... groups) {
           last_dispatch[commands] = {latest_binding[0], latest_binding[1], 0};
           NEXT(vkCmdDispatch)(commands, groups...);
         });
}

Dispatched* dispatched_by(std::uint32_t count, const VkSubmitInfo* submit) {
  if (count == 0) return nullptr;
  const auto found = last_dispatch.find(*submit->pCommandBuffers);
  return found != last_dispatch.end() ? &found->second : nullptr;
}

VkResult submit_only_once(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submit,
                          VkFence fence) {
  Dispatched* work = dispatched_by(count, submit);
  return NEXT(vkQueueSubmit)(queue, work != nullptr && work->runs++ > 0 ? 0 : count, submit, fence);
}

VkResult submit_and_damage(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submit,
                           VkFence fence) {
  const VkResult result = NEXT(vkQueueSubmit)(queue, count, submit, fence);
  const Dispatched* work = dispatched_by(count, submit);
  if (work == nullptr || work->output.buffer == VK_NULL_HANDLE) return result;
  // Calibration has no timestamps. Damage done there would show only by its side effects.
  if (!timestamped.contains(*submit->pCommandBuffers)) return result;
  NEXT(vkQueueWaitIdle)(queue);
  const VkDescriptorBufferInfo& place = active() == "change-input" ? work->input : work->output;
  unsigned char* bytes = mapping_of[memory_of[place.buffer]] + place.offset;
  if (active() == "overrun")
    bytes[place.range] = bytes[place.range + 1] = 0;
  else if (active() == "underrun")
    bytes[-1] = bytes[-2] = 0;
  else if (active() == "change-input")
    bytes[0] = bytes[1] = 0x55;
  else
    bytes[place.range / 2] ^= 1;
  return result;
}

/// Of each command buffer with timestamps, which those of the checks have not.
VkResult submit_and_drop_every_13th(VkQueue queue, std::uint32_t count, const VkSubmitInfo* submit,
                                    VkFence fence) {
  Dispatched* work = dispatched_by(count, submit);
  const bool dropped =
      work != nullptr && timestamped.contains(*submit->pCommandBuffers) && ++work->runs % 13 == 0;
  return NEXT(vkQueueSubmit)(queue, dropped ? 0 : count, submit, fence);
}

}  // namespace

Faults work_faults() {
  const Hooks damage = watch_dispatches() + HOOK(vkQueueSubmit, submit_and_damage);
  const auto nothing = [](auto... /*arguments*/) {};
  return {
      {"skip", HOOK(vkCmdDispatch, nothing) + HOOK(vkCmdDispatchBase, nothing) +
                   HOOK(vkCmdCopyBuffer, nothing)},
      {"skip-later", watch_dispatches() + HOOK(vkQueueSubmit, submit_only_once)},
      {"skip-sometimes", watch_dispatches() + HOOK(vkQueueSubmit, submit_and_drop_every_13th)},
      {"one-short",
       HOOK(vkCmdDispatch, [](auto commands, auto x, auto y,
                              auto z) { NEXT(vkCmdDispatch)(commands, x - 1, y, z); })},
      {"flip", damage},
      {"overrun", damage},
      {"underrun", damage},
      {"change-input", damage},
  };
}

}  // namespace fault
