// A device with two queues for all work and one that only transfers. lavapipe's one serves them
// all.
#include <array>
#include <mutex>

#include "describe.hpp"

namespace fault {
namespace {

constexpr std::uint32_t transfer_family = 1;

VkQueue real_queue;
std::mutex real_queue_mutex;
std::array<void*, 3> posed_queues;  // Each holds what the loader keeps at the start of a handle

void list_families(VkPhysicalDevice physical, std::uint32_t* count, VkQueueFamilyProperties* out) {
  if (out == nullptr) {
    *count = 2;
    return;
  }
  std::uint32_t one = 1;
  NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(physical, &one, out);
  out[transfer_family] = out[0];
  out[transfer_family].queueFlags = VK_QUEUE_TRANSFER_BIT;
  out[0].queueCount = 2;
}

void list_families2(VkPhysicalDevice physical, std::uint32_t* count,
                    VkQueueFamilyProperties2* out) {
  std::array<VkQueueFamilyProperties, 2> families{};
  list_families(physical, count, out != nullptr ? families.data() : nullptr);
  for (std::uint32_t index = 0; out != nullptr && index < *count; ++index)
    out[index].queueFamilyProperties = families.at(index);
}

VkResult create_with_one_queue(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                               const VkAllocationCallbacks* allocator, VkDevice* made) {
  VkDeviceQueueCreateInfo queue = *info->pQueueCreateInfos;
  queue.queueCount = 1;
  VkDeviceCreateInfo real = *info;
  real.queueCreateInfoCount = 1;
  real.pQueueCreateInfos = &queue;
  return NEXT(vkCreateDevice)(physical, &real, allocator, made);
}

}  // namespace

Faults queue_faults() {
  return {{"three-queues", HOOK(vkGetPhysicalDeviceQueueFamilyProperties, list_families) +
                               HOOK(vkGetPhysicalDeviceQueueFamilyProperties2, list_families2) +
                               HOOK(vkCreateDevice, create_with_one_queue) +
                               HOOK(vkGetDeviceQueue,
                                    [](auto handle, auto family, auto index, auto out) {
                                      NEXT(vkGetDeviceQueue)(handle, 0, 0, &real_queue);
                                      *out = reinterpret_cast<VkQueue>(
                                          &posed_queues.at(2 * family + index));
                                    }) +
                               HOOK(vkCreateCommandPool,
                                    [](auto handle, auto info, auto... rest) {
                                      VkCommandPoolCreateInfo real = *info;
                                      real.queueFamilyIndex = 0;
                                      return NEXT(vkCreateCommandPool)(handle, &real, rest...);
                                    }) +
                               HOOK(vkQueueSubmit,
                                    [](auto /*queue*/, auto... rest) {
                                      const std::scoped_lock lock(real_queue_mutex);
                                      return NEXT(vkQueueSubmit)(real_queue, rest...);
                                    }) +
                               HOOK(vkQueueWaitIdle, [](auto /*queue*/) {
                                 const std::scoped_lock lock(real_queue_mutex);
                                 return NEXT(vkQueueWaitIdle)(real_queue);
                               })}};
}

}  // namespace fault
