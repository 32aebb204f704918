#include "layer.hpp"

#include <vulkan/vk_layer.h>

#include <cstdio>
#include <cstdlib>
#include <sstream>

namespace fault {
namespace {

VkInstance instance;
VkDevice device;
PFN_vkGetInstanceProcAddr next_instance_entry;
PFN_vkGetDeviceProcAddr next_device_entry;
Hooks below;  // Looked up early: once the loader has the instance, a look-up may come back here

template <class Link>
Link* find_link(const void* chain, VkStructureType type) {
  for (;;) {
    auto* link = static_cast<Link*>(const_cast<void*>(chain));
    if (link->sType == type && link->function == VK_LAYER_LINK_INFO) return link;
    chain = link->pNext;
  }
}

const Hooks& active_hooks() {
  static const Hooks hooks = [] {
    Faults all;
    for (const auto family : {work_faults, stop_faults, failure_faults, clock_faults, shape_faults,
                              counter_faults, driver_faults, queue_faults})
      all.merge(family());
    Hooks chosen;
    std::istringstream names(active());
    for (std::string name; std::getline(names, name, '+');)
      chosen = std::move(chosen) + all.at(name);
    return chosen;
  }();
  return hooks;
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* allocator,
                         VkInstance* made) {
  auto* link = find_link<VkLayerInstanceCreateInfo>(info->pNext,
                                                    VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
  next_instance_entry = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const VkResult result = NEXT(vkCreateInstance)(info, allocator, made);
  if (result != VK_SUCCESS) return result;
  instance = *made;
  for (const auto& [name, hook] : active_hooks())
    if (name.find("PhysicalDevice") != std::string::npos || name.starts_with("vkEnumerate"))
      below[name] = next(name.c_str());
  below["vkCreateDevice"] = next("vkCreateDevice");
  return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
  auto* link =
      find_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  next_device_entry = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  const auto hook = active_hooks().find("vkCreateDevice");
  const auto create = hook != active_hooks().end()
                          ? reinterpret_cast<PFN_vkCreateDevice>(hook->second)
                          : NEXT(vkCreateDevice);
  const VkResult result = create(physical, info, allocator, made);
  if (result == VK_SUCCESS) device = *made;
  return result;
}

PFN_vkVoidFunction instance_entry(VkInstance handle, const char* name);
PFN_vkVoidFunction device_entry(VkDevice handle, const char* name);

PFN_vkVoidFunction own_entry(const char* name) {
  static const Hooks hooks = HOOK(vkCreateInstance, create_instance) +
                             HOOK(vkCreateDevice, create_device) +
                             HOOK(vkGetInstanceProcAddr, instance_entry) +
                             HOOK(vkGetDeviceProcAddr, device_entry) + active_hooks();
  const auto hook = hooks.find(name);
  return hook != hooks.end() ? hook->second : nullptr;
}

PFN_vkVoidFunction instance_entry(VkInstance handle, const char* name) {
  if (const PFN_vkVoidFunction own = own_entry(name)) return own;
  return next_instance_entry != nullptr ? next_instance_entry(handle, name) : nullptr;
}

PFN_vkVoidFunction device_entry(VkDevice handle, const char* name) {
  if (const PFN_vkVoidFunction own = own_entry(name)) return own;
  return next_device_entry(handle, name);
}

}  // namespace

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

const std::string& active() {
  static const std::string name = variable("VKBENCH_FAULT");
  return name;
}

bool due(const std::string& call) {
  static const long at = std::strtol(variable("VKBENCH_FAULT_AT").c_str(), nullptr, 10);
  static long calls = 0;
  if (++calls != at) return false;
  announce(("injected into " + call).c_str());
  return true;
}

void announce(const char* text) { static_cast<void>(std::fprintf(stderr, "fault: %s\n", text)); }

PFN_vkVoidFunction next(const char* name) {
  if (const auto known = below.find(name); known != below.end()) return known->second;
  return device != nullptr ? next_device_entry(device, name) : next_instance_entry(instance, name);
}

}  // namespace fault

extern "C" __attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = fault::instance_entry;
  pVersionStruct->pfnGetDeviceProcAddr = fault::device_entry;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
