// VK_KHR_performance_query on a driver that lacks it: a counter of each storage type, two to a
// pass, with command-buffer scope. It announces each rule that the program breaks.
#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "describe.hpp"

namespace fault {
namespace {

// In the order of VkPerformanceCounterStorageKHR.
constexpr std::array counter_names{"int32", "int64", "uint32", "uint64", "float32", "float64"};

bool locked = false;
VkQueryPool counter_pool;
std::vector<std::uint32_t> selected;
std::set<std::uint32_t> passes_run;
enum class Progress : std::uint8_t { empty, begun, ended };
std::map<VkCommandBuffer, Progress> progress;

void require(bool rule, const char* complaint) {
  if (!rule) announce(complaint);
}

VkPerformanceCounterResultKHR reading(std::uint32_t counter) {
  VkPerformanceCounterResultKHR value;
  std::memset(&value, 0x7f, sizeof value);  // So that reading too many bytes shows
  switch (counter) {
    case 0: value.int32 = -32; break;
    case 1: value.int64 = -(std::int64_t{1} << 40); break;
    case 2: value.uint32 = 4'000'000'000; break;
    case 3: value.uint64 = (std::uint64_t{1} << 63) + 1; break;
    case 4: value.float32 = 0.25F; break;
    default: value.float64 = 1e100;
  }
  return value;
}

std::uint32_t passes_for(std::size_t counters) {
  return static_cast<std::uint32_t>((counters + 1) / 2);
}

VkResult list_extensions(VkPhysicalDevice physical, const char* layer, std::uint32_t* count,
                         VkExtensionProperties* out) {
  const VkResult result = NEXT(vkEnumerateDeviceExtensionProperties)(physical, layer, count, out);
  if (out != nullptr) out[*count] = {VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME, 1};
  ++*count;
  return result;
}

VkResult create_without_extension(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                                  const VkAllocationCallbacks* allocator, VkDevice* made) {
  std::vector names(info->ppEnabledExtensionNames,
                    info->ppEnabledExtensionNames + info->enabledExtensionCount);
  require(std::erase(names, std::string_view(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME)) == 1,
          "the extension is not enabled");
  VkDeviceCreateInfo real = *info;
  auto* features = find_in<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
      const_cast<void*>(real.pNext),
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR);
  require(std::exchange(features->performanceCounterQueryPools, VK_FALSE) == VK_TRUE,
          "the feature is not enabled");
  real.ppEnabledExtensionNames = names.data();
  real.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
  return NEXT(vkCreateDevice)(physical, &real, allocator, made);
}

VkResult list_counters(VkPhysicalDevice /*physical*/, std::uint32_t /*family*/,
                       std::uint32_t* count, VkPerformanceCounterKHR* counters,
                       VkPerformanceCounterDescriptionKHR* descriptions) {
  *count = counter_names.size();
  for (std::uint32_t index = 0; counters != nullptr && index < *count; ++index) {
    counters[index].storage = static_cast<VkPerformanceCounterStorageKHR>(index);
    counters[index].scope = VK_PERFORMANCE_COUNTER_SCOPE_COMMAND_BUFFER_KHR;
    counters[index].unit = index == 4 ? VK_PERFORMANCE_COUNTER_UNIT_PERCENTAGE_KHR
                                      : VK_PERFORMANCE_COUNTER_UNIT_GENERIC_KHR;
    descriptions[index].flags =
        index == 0 ? VK_PERFORMANCE_COUNTER_DESCRIPTION_PERFORMANCE_IMPACTING_BIT_KHR : 0;
    std::ranges::copy(std::string_view(counter_names.at(index)), descriptions[index].name);
    std::ranges::copy("storage", descriptions[index].category);
    std::ranges::copy("A fixed value", descriptions[index].description);
  }
  return VK_SUCCESS;
}

Hooks offer_counters() {
  return HOOK(vkEnumerateDeviceExtensionProperties, list_extensions) +
         HOOK(vkCreateDevice, create_without_extension) +
         HOOK(vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR, list_counters) +
         HOOK(vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR,
              [](auto /*physical*/, auto info, auto passes) {
                *passes = passes_for(info->counterIndexCount);
              }) +
         HOOK(vkGetPhysicalDeviceFeatures2, [](auto physical, auto out) {
           NEXT(vkGetPhysicalDeviceFeatures2)(physical, out);
           if (auto* features = find_in<VkPhysicalDevicePerformanceQueryFeaturesKHR>(
                   out->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR))
             features->performanceCounterQueryPools = VK_TRUE;
         });
}

VkResult create_pool(VkDevice handle, const VkQueryPoolCreateInfo* info,
                     const VkAllocationCallbacks* allocator, VkQueryPool* pool) {
  if (info->queryType == VK_QUERY_TYPE_TIMESTAMP)
    return NEXT(vkCreateQueryPool)(handle, info, allocator, pool);
  const auto* wanted = static_cast<const VkQueryPoolPerformanceCreateInfoKHR*>(info->pNext);
  selected.assign(wanted->pCounterIndices, wanted->pCounterIndices + wanted->counterIndexCount);
  passes_run.clear();
  VkQueryPoolCreateInfo stand_in = *info;
  stand_in.pNext = nullptr;
  stand_in.queryType = VK_QUERY_TYPE_TIMESTAMP;
  const VkResult result = NEXT(vkCreateQueryPool)(handle, &stand_in, allocator, pool);
  counter_pool = *pool;
  return result;
}

VkResult read_pool(VkDevice handle, VkQueryPool pool, std::uint32_t first, std::uint32_t count,
                   std::size_t size, void* data, VkDeviceSize stride, VkQueryResultFlags flags) {
  if (!locked || pool != counter_pool)
    return NEXT(vkGetQueryPoolResults)(handle, pool, first, count, size, data, stride, flags);
  require((flags & ~VK_QUERY_RESULT_WAIT_BIT) == 0, "a flag that counters do not take");
  require(passes_run.size() == passes_for(selected.size()), "a pass was not run");
  std::ranges::transform(selected, static_cast<VkPerformanceCounterResultKHR*>(data), reading);
  return VK_SUCCESS;
}

Hooks run_queries() {
  return HOOK(vkCreateQueryPool, create_pool) + HOOK(vkGetQueryPoolResults, read_pool) +
         HOOK(vkAcquireProfilingLockKHR,
              [](auto... /*arguments*/) {
                require(!locked, "the lock was not released");
                locked = true;
                return VK_SUCCESS;
              }) +
         HOOK(vkReleaseProfilingLockKHR, [](auto /*handle*/) { locked = false; }) +
         HOOK(vkCmdBeginQuery,
              [](auto commands, auto... /*rest*/) {
                require(locked, "recorded without the lock");
                progress[commands] = Progress::begun;
              }) +
         HOOK(vkCmdEndQuery,
              [](auto commands, auto... /*rest*/) { progress[commands] = Progress::ended; }) +
         HOOK(vkBeginCommandBuffer,
              [](auto commands, auto info) {
                progress[commands] = Progress::empty;
                return NEXT(vkBeginCommandBuffer)(commands, info);
              }) +
         HOOK(vkCmdBindPipeline,
              [](auto commands, auto... rest) {
                require(!locked || progress[commands] == Progress::begun, "work outside the query");
                NEXT(vkCmdBindPipeline)(commands, rest...);
              }) +
         HOOK(vkQueueSubmit, [](auto queue, auto count, auto submit, auto fence) {
           if (count > 0 && progress[*submit->pCommandBuffers] == Progress::ended) {
             require(locked, "submitted without the lock");
             passes_run.insert(static_cast<const VkPerformanceQuerySubmitInfoKHR*>(submit->pNext)
                                   ->counterPassIndex);
           }
           return NEXT(vkQueueSubmit)(queue, count, submit, fence);
         });
}

}  // namespace

Faults counter_faults() {
  return {{"counters", offer_counters() + run_queries()},
          {"counters-locked",
           offer_counters() +
               HOOK(vkAcquireProfilingLockKHR, [](auto... /*arguments*/) { return VK_TIMEOUT; })}};
}

}  // namespace fault
