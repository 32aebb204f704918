#include "kinds.hpp"

#include <utility>

namespace fault {
namespace {

struct Recorded {
  bool pushes = false;
  bool only_compiles = false;
  bool touches_buffers = false;
  bool signals_end = false;  ///< With an event that waits for the work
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
         HOOK(vkCmdSetEvent,
              [](auto commands, auto event, auto stages) {
                recorded[commands].signals_end = stages != VK_PIPELINE_STAGE_TOP_OF_PIPE_BIT;
                NEXT(vkCmdSetEvent)(commands, event, stages);
              }) +
         HOOK(vkCmdDispatch,
              [](auto commands, auto x, auto y, auto z) {
                recorded[commands].only_compiles = x == 0;
                NEXT(vkCmdDispatch)(commands, x, y, z);
              }) +
         NOTES(vkCmdPushConstants, pushes) + NOTES(vkCmdBindDescriptorSets, touches_buffers) +
         NOTES(vkCmdCopyBuffer, touches_buffers) + NOTES(vkCmdFillBuffer, touches_buffers);
}

bool is_target(const VkSubmitInfo& submit, VkFence fence) {
  Recorded& work = recorded[*submit.pCommandBuffers];
  const bool replayed = std::exchange(work.submitted, true);
  const std::map<std::string, bool> kinds{{"push-constants", work.pushes && !work.only_compiles},
                                          {"first-use", work.pushes},
                                          {"empty-replay", replayed && !work.touches_buffers}};
  if (!kinds.at(variable("VKBENCH_FAULT_ON"))) return false;
  if (fence == VK_NULL_HANDLE) return due("a submission with no fence");
  return due(work.signals_end ? "a submission with an event" : "a submission with a fence");
}

}  // namespace fault
