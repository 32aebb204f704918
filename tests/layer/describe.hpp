#pragma once

#include "layer.hpp"

// Hooks that let one function edit what both versions of a query return.
namespace fault {

template <void (*edit)(VkPhysicalDeviceProperties&, void* chain)>
Hooks edit_properties() {
  const auto chained = [](auto physical, auto out) {
    NEXT(vkGetPhysicalDeviceProperties2)(physical, out);
    edit(out->properties, out->pNext);
  };
  return HOOK(vkGetPhysicalDeviceProperties,
              [](auto physical, auto out) {
                NEXT(vkGetPhysicalDeviceProperties)(physical, out);
                edit(*out, nullptr);
              }) +
         HOOK(vkGetPhysicalDeviceProperties2, chained) +
         HOOK(vkGetPhysicalDeviceProperties2KHR, chained);
}

template <void (*edit)(VkQueueFamilyProperties&)>
Hooks edit_queue() {
  return HOOK(vkGetPhysicalDeviceQueueFamilyProperties,
              [](auto physical, auto count, auto out) {
                NEXT(vkGetPhysicalDeviceQueueFamilyProperties)(physical, count, out);
                if (out != nullptr) edit(*out);
              }) +
         HOOK(vkGetPhysicalDeviceQueueFamilyProperties2, [](auto physical, auto count, auto out) {
           NEXT(vkGetPhysicalDeviceQueueFamilyProperties2)(physical, count, out);
           if (out != nullptr) edit(out->queueFamilyProperties);
         });
}

template <void (*edit)(VkPhysicalDeviceMemoryProperties&)>
Hooks edit_memory() {
  return HOOK(vkGetPhysicalDeviceMemoryProperties, [](auto physical, auto out) {
    NEXT(vkGetPhysicalDeviceMemoryProperties)(physical, out);
    edit(*out);
  });
}

template <class Struct>
Struct* find_in(void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<Struct*>(link);
}

}  // namespace fault
