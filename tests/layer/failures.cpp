// Faults in which a call fails or never returns, from the one that VKBENCH_FAULT_AT numbers.
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "kinds.hpp"

namespace fault {
namespace {

std::atomic<bool> struck = false;

void block_if_struck() {
  while (struck) pause();
}

#define LOST(name) \
  HOOK(name, [](auto... all) { return struck ? VK_ERROR_DEVICE_LOST : NEXT(name)(all...); })
#define BLOCKS(name)           \
  HOOK(name, [](auto... all) { \
    block_if_struck();         \
    return NEXT(name)(all...); \
  })
#define RUNS_OUT(name)                                                      \
  HOOK(name, [](auto... all) {                                              \
    return due(#name) ? VK_ERROR_OUT_OF_DEVICE_MEMORY : NEXT(name)(all...); \
  })

/// The submission is accepted, and never runs.
Hooks swallow_submissions() {
  return watch_recordings() +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (is_target(*submit, fence)) struck = true;
           return struck ? VK_SUCCESS : NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

Hooks lose_device() {
  return swallow_submissions() + LOST(vkWaitForFences) + LOST(vkGetFenceStatus) +
         LOST(vkGetEventStatus) + LOST(vkQueueWaitIdle);
}

Hooks hang() {
  return swallow_submissions() + BLOCKS(vkQueueWaitIdle) + BLOCKS(vkDeviceWaitIdle) +
         BLOCKS(vkDestroyDevice) + BLOCKS(vkDestroyFence) + BLOCKS(vkFreeMemory) +
         BLOCKS(vkFreeCommandBuffers) + BLOCKS(vkDestroyPipeline);
}

Hooks run_out_of_memory() {
  return RUNS_OUT(vkCreateDevice) + RUNS_OUT(vkAllocateMemory) + RUNS_OUT(vkMapMemory) +
         RUNS_OUT(vkCreateBuffer) + RUNS_OUT(vkCreateComputePipelines) +
         RUNS_OUT(vkCreateQueryPool) + RUNS_OUT(vkCreateDescriptorPool) +
         RUNS_OUT(vkAllocateDescriptorSets) + RUNS_OUT(vkCreateEvent);
}

/// For the worker's parent, which saves the file. The driver keeps its own memory in files.
Hooks fill_disk_after_the_run() {
  return HOOK(vkDestroyDevice, [](auto... all) {
    NEXT(vkDestroyDevice)(all...);
    const rlimit limit{100, 100};
    prlimit(getppid(), RLIMIT_FSIZE, &limit, nullptr);
  });
}

template <int signal>
Hooks raise_in_submission() {
  return watch_recordings() +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (is_target(*submit, fence)) static_cast<void>(std::raise(signal));
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

Hooks interrupt_in_choosing_a_device() {
  return HOOK(vkEnumerateDeviceExtensionProperties, [](auto... all) {
    static const int once = std::raise(SIGINT);
    static_cast<void>(once);
    return NEXT(vkEnumerateDeviceExtensionProperties)(all...);
  });
}

/// On each shader that has push constants.
Hooks crash_in_compiling() {
  return HOOK(vkCreatePipelineLayout, [](auto device, auto info, auto... rest) {
    if (info->pushConstantRangeCount > 0) static_cast<void>(std::raise(SIGSEGV));
    return NEXT(vkCreatePipelineLayout)(device, info, rest...);
  });
}

/// The call itself never returns, so no time-out that it was given can help.
Hooks block_in_submission() {
  return watch_recordings() +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           struck = is_target(*submit, fence);
           block_if_struck();
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

/// As lavapipe does while it compiles a large shader.
Hooks pause_in_submission() {
  return watch_recordings() +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (is_target(*submit, fence)) sleep(7);
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

}  // namespace

Faults failure_faults() {
  return {{"lost", lose_device()},
          {"hang", hang()},
          {"out-of-memory", run_out_of_memory()},
          {"disk-full", fill_disk_after_the_run()},
          {"ctrl-c", raise_in_submission<SIGINT>()},
          {"ctrl-c-at-start", interrupt_in_choosing_a_device()},
          {"crash", raise_in_submission<SIGSEGV>()},
          {"crash-in-compiling", crash_in_compiling()},
          {"killed", raise_in_submission<SIGKILL>()},
          {"pause", pause_in_submission()},
          {"block", block_in_submission()},
          {"block-on-unloading", HOOK(vkDestroyInstance, [](auto... /*all*/) { pause(); })},
          {"crash-on-closing",
           HOOK(vkDestroyDevice, [](auto... /*all*/) { static_cast<void>(std::raise(SIGSEGV)); })}};
}

}  // namespace fault
