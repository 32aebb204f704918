// Faults in which a submission's commands are dropped, and its fence still signals.
#include <filesystem>
#include <fstream>

#include "layer.hpp"

namespace fault {
namespace {

VkResult submit_unless(bool dropped, VkQueue queue, VkSubmitInfo submit, VkFence fence) {
  if (dropped) {
    submit.commandBufferCount = 0;
    announce("dropped");
  }
  return NEXT(vkQueueSubmit)(queue, 1, &submit, fence);
}

/// From the submission that VKBENCH_FAULT_AT numbers. A file keeps later workers stopped too.
Hooks stop_for_good() {
  return HOOK(vkQueueSubmit, [](auto queue, auto /*count*/, auto submit, auto fence) {
    static bool stopped = std::filesystem::exists("device-stopped");
    if (due("a submission")) stopped = std::ofstream("device-stopped").good();
    return submit_unless(stopped, queue, *submit, fence);
  });
}

/// Runs 50 to 120 of each command buffer. With few checks and 200 samples, all of those are timed.
Hooks stop_while_timed() {
  static std::map<VkCommandBuffer, int> runs;
  return HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                runs[commands] = 0;
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkQueueSubmit, [](auto queue, auto /*count*/, auto submit, auto fence) {
           const int run = ++runs[*submit->pCommandBuffers];
           return submit_unless(run >= 50 && run <= 120, queue, *submit, fence);
         });
}

}  // namespace

Faults stop_faults() {
  return {{"stop", stop_for_good()}, {"stop-while-timed", stop_while_timed()}};
}

}  // namespace fault
