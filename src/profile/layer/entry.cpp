// What the Vulkan loader sees of the layer.
#include "profile/layer/device.hpp"

namespace vkbench::profile::layer {
namespace {

using Instances = Registry<void*, const Instance>;  ///< By dispatch key

VkResult create_instance(const VkInstanceCreateInfo* given, const VkAllocationCallbacks* allocator,
                         VkInstance* made) {
  connect_to_vkbench();
  VkLayerInstanceLink*& layers =
      loader_link<VkLayerInstanceCreateInfo>(
          given->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO)
          ->u.pLayerInfo;
  Instance instance{.next_entry = layers->pfnNextGetInstanceProcAddr};
  layers = layers->pNext;
  // The loader has this extension for any driver, and it tells two GPUs of one model apart.
  VkInstanceCreateInfo info = *given;
  const std::vector<const char*> extensions =
      with_extension(info, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  const VkResult result = reinterpret_cast<PFN_vkCreateInstance>(
      instance.next_entry(VK_NULL_HANDLE, "vkCreateInstance"))(&info, allocator, made);
  if (result != VK_SUCCESS) return result;
  instance.handle = *made;
#define VKBENCH_FUNCTION(name) \
  instance.vk.name = reinterpret_cast<PFN_##name>(instance.next_entry(*made, #name));
  VKBENCH_INSTANCE_FUNCTIONS(VKBENCH_FUNCTION)
#undef VKBENCH_FUNCTION
  immortal<Instances>().add(dispatch_key(*made), std::make_shared<Instance>(instance));
  return result;
}

void destroy_instance(VkInstance handle, const VkAllocationCallbacks* allocator) {
  immortal<Instances>().remove(dispatch_key(handle))->vk.vkDestroyInstance(handle, allocator);
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* allocator, VkDevice* made) {
  connect_to_vkbench();
  Driver driver;
  const VkResult result = open_driver(immortal<Instances>().find(dispatch_key(physical)), physical,
                                      *info, allocator, made, driver);
  if (result != VK_SUCCESS) return result;
  tell(driver.facts);
  immortal<Devices>().add(dispatch_key(*made), std::make_shared<Device>(std::move(driver)));
  return result;
}

void destroy_device(VkDevice handle, const VkAllocationCallbacks* allocator) {
  const PFN_vkDestroyDevice next = device_of(handle).vk.vkDestroyDevice;
  immortal<Devices>().remove(dispatch_key(handle));
  next(handle, allocator);
}

PFN_vkVoidFunction device_entry(VkDevice handle, const char* name);

struct DeviceHooks : Hooks {
  DeviceHooks()
      : Hooks{VKBENCH_HOOK(vkGetDeviceProcAddr, device_entry),
              VKBENCH_HOOK(vkDestroyDevice, destroy_device)} {
    for (const auto more : {queue_hooks, pipeline_hooks, command_pool_hooks, timing_hooks})
      merge(more());
    if (is_capturing())
      for (const auto more : {resource_hooks, descriptor_hooks, binding_hooks, mirroring_hooks})
        merge(more());
  }
};

/// The hook that stands for `next`, or else `next` itself.
PFN_vkVoidFunction hooked(const char* name, PFN_vkVoidFunction next) {
  const Hooks& hooks = immortal<DeviceHooks>();
  const auto hook = hooks.find(name);
  return next != nullptr && hook != hooks.end() ? hook->second : next;
}

PFN_vkVoidFunction device_entry(VkDevice handle, const char* name) {
  Device& device = device_of(handle);
  const PFN_vkVoidFunction next = device.driver.next_entry(handle, name);
  const PFN_vkVoidFunction given = hooked(name, next);
  if (next != nullptr && given == next && std::string_view(name).starts_with("vkCmd"))
    device.has_unknown_commands = true;
  return given;
}

PFN_vkVoidFunction instance_entry(VkInstance handle, const char* name) {
  for (const auto& [own, hook] : {VKBENCH_HOOK(vkGetInstanceProcAddr, instance_entry),
                                  VKBENCH_HOOK(vkCreateInstance, create_instance),
                                  VKBENCH_HOOK(vkDestroyInstance, destroy_instance),
                                  VKBENCH_HOOK(vkCreateDevice, create_device)})
    if (own == name) return hook;
  const auto instance =
      handle != VK_NULL_HANDLE ? immortal<Instances>().find(dispatch_key(handle)) : nullptr;
  return instance ? hooked(name, instance->next_entry(handle, name)) : nullptr;
}

}  // namespace
}  // namespace vkbench::profile::layer

extern "C" __attribute__((visibility("default"))) VkResult
vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* pVersionStruct) {
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = vkbench::profile::layer::instance_entry;
  pVersionStruct->pfnGetDeviceProcAddr = vkbench::profile::layer::device_entry;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
