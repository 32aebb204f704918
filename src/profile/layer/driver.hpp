#pragma once

#include <vulkan/vk_layer.h>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "profile/layer/functions.hpp"
#include "profile/protocol.hpp"

namespace vkbench::profile::layer {

struct Instance {
  VkInstance handle = VK_NULL_HANDLE;
  PFN_vkGetInstanceProcAddr next_entry = nullptr;
  InstanceFunctions vk{};
};

/// A logical device as the next layer down offers it.
struct Driver {
  std::shared_ptr<const Instance> instance;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VkDevice handle = VK_NULL_HANDLE;
  PFN_vkGetDeviceProcAddr next_entry = nullptr;
  PFN_vkSetDeviceLoaderData adopt = nullptr;  ///< Makes the layer's own command buffers usable
  DeviceFunctions vk{};
  DeviceFacts facts{};
  std::vector<VkQueueFamilyProperties> families{};
  // The features that it was created with.
  bool is_robust = false;
  bool has_imageless_framebuffers = false;
  bool resets_queries_on_host = false;

  bool is_lavapipe() const {
    return facts.driver && facts.driver->driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  }
  /// A queue that only transfers can write timestamps, but cannot reset or copy them.
  bool can_copy_queries(std::uint32_t family) const {
    return (families.at(family).queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT)) != 0;
  }
};

/// Creates the device through the next layer, with the one feature added that timing needs.
VkResult open_driver(std::shared_ptr<const Instance> instance, VkPhysicalDevice physical,
                     const VkDeviceCreateInfo& info, const VkAllocationCallbacks* allocator,
                     VkDevice* made, Driver& driver);

/// The loader's own link in a chain, which a layer must advance.
template <class Link>
Link* loader_link(const void* chain, VkStructureType type, VkLayerFunction function) {
  const auto* link = find_in_chain<Link>(chain, type);
  while (link->function != function) link = find_in_chain<Link>(link->pNext, type);
  return const_cast<Link*>(link);
}

/// Adds an extension to a create-info's list, unless it is there. The result holds the new list.
[[nodiscard]] std::vector<const char*> with_extension(auto& info, const char* name) {
  std::vector<const char*> names(info.ppEnabledExtensionNames,
                                 info.ppEnabledExtensionNames + info.enabledExtensionCount);
  if (std::ranges::count(names, std::string_view(name)) == 0) names.push_back(name);
  info.enabledExtensionCount = static_cast<std::uint32_t>(names.size());
  info.ppEnabledExtensionNames = names.data();
  return names;
}

/// FNV-1a, which is the same on every host.
inline Hash hash_of(std::span<const std::byte> bytes, Hash hash = 0xcbf29ce484222325) {
  for (const std::byte each : bytes) hash = (hash ^ static_cast<Hash>(each)) * 0x100000001b3;
  return hash;
}

}  // namespace vkbench::profile::layer
