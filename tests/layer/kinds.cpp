#include "kinds.hpp"

#include <utility>

namespace fault {
namespace {

struct Recorded {
  bool pushes = false;
  bool touches_buffers = false;
  bool sets_event = false;
  bool submitted = false;
};

std::map<VkCommandBuffer, Recorded> recorded;

#define NOTES(name, fact)                      \
  HOOK(name, [](auto commands, auto... rest) { \
    recorded[commands].fact = true;            \
    NEXT(name)(commands, rest...);             \
  })

}  // namespace

Hooks watch_recordings() {
  return HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                recorded[commands] = {};
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         NOTES(vkCmdPushConstants, pushes) + NOTES(vkCmdSetEvent, sets_event) +
         NOTES(vkCmdBindDescriptorSets, touches_buffers) + NOTES(vkCmdCopyBuffer, touches_buffers) +
         NOTES(vkCmdFillBuffer, touches_buffers);
}

bool is_target(const VkSubmitInfo& submit, VkFence fence) {
  Recorded& work = recorded[*submit.pCommandBuffers];
  const bool replayed = std::exchange(work.submitted, true);
  const std::map<std::string, bool> kinds{{"push-constants", work.pushes},
                                          {"empty-replay", replayed && !work.touches_buffers}};
  if (!kinds.at(variable("VKBENCH_FAULT_ON"))) return false;
  if (fence == VK_NULL_HANDLE) return due("a submission with no fence");
  return due(work.sets_event ? "a submission with an event" : "a submission with a fence");
}

}  // namespace fault
