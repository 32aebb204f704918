// What real drivers do that lavapipe does not. docs/reference/drivers.md names the driver for each.
#include <set>

#include "describe.hpp"

namespace fault {
namespace {

/// VKBENCH_FAULT_AT is Mesa's version, such as 2402 for 24.2.
template <VkDriverId id, std::uint32_t vendor>
void pose_as(VkPhysicalDeviceProperties& properties, void* chain) {
  const auto version = static_cast<std::uint32_t>(std::stoul(variable("VKBENCH_FAULT_AT")));
  properties.driverVersion = VK_MAKE_API_VERSION(0, version / 100, version % 100, 0);
  properties.vendorID = vendor;
  if (auto* driver = find_in<VkPhysicalDeviceDriverProperties>(
          chain, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES))
    driver->driverID = id;
}

/// A copy goes on in the background, until a barrier, an event or the end of the commands.
namespace dma {

std::set<VkCommandBuffer> copying;

Hooks hooks() {
  return HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                copying.erase(commands);
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdCopyBuffer,
              [](auto commands, auto... rest) {
                copying.insert(commands);
                NEXT(vkCmdCopyBuffer)(commands, rest...);
              }) +
         HOOK(vkCmdPipelineBarrier,
              [](auto commands, auto from, auto... rest) {
                if (from & VK_PIPELINE_STAGE_TRANSFER_BIT) copying.erase(commands);
                NEXT(vkCmdPipelineBarrier)(commands, from, rest...);
              }) +
         HOOK(vkCmdWriteTimestamp, [](auto commands, auto... rest) {
           if (copying.contains(commands)) announce("a timestamp passed a copy");
           NEXT(vkCmdWriteTimestamp)(commands, rest...);
         });
}

}  // namespace dma

/// It tells of each event that would wake the host before it may read what was copied, and of
/// each submission that holds only a barrier.
namespace visibility {

struct Recorded {
  bool writes = false;
  bool copies = false;
  bool shows_host = false;
};
std::map<VkCommandBuffer, Recorded> recorded;

#define WRITES(name)                           \
  HOOK(name, [](auto commands, auto... rest) { \
    recorded[commands] = {.writes = true};     \
    NEXT(name)(commands, rest...);             \
  })

Hooks hooks() {
  return HOOK(vkCmdCopyBuffer,
              [](auto commands, auto... rest) {
                recorded[commands] = {.writes = true, .copies = true};
                NEXT(vkCmdCopyBuffer)(commands, rest...);
              }) +
         WRITES(vkCmdFillBuffer) + WRITES(vkCmdBindDescriptorSets) +
         HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                recorded[commands] = {};
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdPipelineBarrier,
              [](auto commands, auto from, auto to, auto flags, auto count, auto barriers,
                 auto... rest) {
                if ((to & VK_PIPELINE_STAGE_HOST_BIT) &&
                    (barriers->dstAccessMask & VK_ACCESS_HOST_READ_BIT))
                  recorded[commands].shows_host = true;
                NEXT(vkCmdPipelineBarrier)(commands, from, to, flags, count, barriers, rest...);
              }) +
         HOOK(vkCmdSetEvent,
              [](auto commands, auto event, auto stages) {
                // Nobody polls an event at the top, and the harness's own kernels copy nothing.
                if (stages != VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT && recorded[commands].copies)
                  announce(recorded[commands].shows_host ? "an event after a host barrier"
                                                         : "an event with no host barrier");
                NEXT(vkCmdSetEvent)(commands, event, stages);
              }) +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (const Recorded& work = recorded[*submit->pCommandBuffers];
               work.shows_host && !work.writes)
             announce("a submission for a barrier alone");
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

}  // namespace visibility

}  // namespace

Faults driver_faults() {
  return {{"as-radv", edit_properties<pose_as<VK_DRIVER_ID_MESA_RADV, 0x1002>>() + dma::hooks()},
          {"as-anv", edit_properties<pose_as<VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, 0x8086>>()},
          {"as-v3dv", edit_properties<pose_as<VK_DRIVER_ID_MESA_V3DV, 0x14e4>>()},
          // A command that is newer than any headers.
          {"future-command", {{"vkCmdFromTheFuture", [] {}}}},
          {"visibility", visibility::hooks()},
          {"no-barriers", HOOK(vkCmdPipelineBarrier, [](auto... /*arguments*/) {})}};
}

}  // namespace fault
