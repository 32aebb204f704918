#include "profile/layer/driver.hpp"

#include <cstring>
#include <list>
#include <string>

namespace vkbench::profile::layer {
namespace {

bool offers_extension(const Driver& driver, std::string_view name) {
  const auto enumerate = driver.instance->vk.vkEnumerateDeviceExtensionProperties;
  std::uint32_t count = 0;
  enumerate(driver.physical, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> offered(count);
  enumerate(driver.physical, nullptr, &count, offered.data());
  return std::ranges::count(offered, name, &VkExtensionProperties::extensionName) > 0;
}

void describe_physical_device(Driver& driver) {
  const InstanceFunctions& vk = driver.instance->vk;
  std::uint32_t count = 0;
  vk.vkGetPhysicalDeviceQueueFamilyProperties(driver.physical, &count, nullptr);
  driver.families.resize(count);
  vk.vkGetPhysicalDeviceQueueFamilyProperties(driver.physical, &count, driver.families.data());

  DeviceFacts& facts = driver.facts;
  facts.timestamp_bits = driver.families.front().timestampValidBits;
  vk.vkGetPhysicalDeviceProperties(driver.physical, &facts.properties);
  vk.vkGetPhysicalDeviceMemoryProperties(driver.physical, &facts.memory);
  auto all = blank<VkPhysicalDeviceProperties2>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2);
  auto ids = blank<VkPhysicalDeviceIDProperties>(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
  auto subgroups = blank<VkPhysicalDeviceSubgroupProperties>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES);
  all.pNext = &ids;
  ids.pNext = &subgroups;
  if (offers_extension(driver, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
    subgroups.pNext = &facts.driver.emplace(blank<VkPhysicalDeviceDriverProperties>(
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES));
  if (facts.properties.apiVersion < VK_API_VERSION_1_1) ids.pNext = subgroups.pNext;
  vk.vkGetPhysicalDeviceProperties2KHR(driver.physical, &all);
  facts.subgroup_size = subgroups.subgroupSize;
  facts.id = hash_of(std::as_bytes(std::span(std::string_view(facts.properties.deviceName))),
                     hash_of(std::as_bytes(std::span(ids.deviceUUID))));
}

void note_features(const VkDeviceCreateInfo& info, Driver& driver) {
  const auto is_on = [&]<class Struct>(VkStructureType type, VkBool32 Struct::* feature) {
    const auto* features = find_in_chain<Struct>(info.pNext, type);
    return features != nullptr && features->*feature == VK_TRUE;
  };
  const auto* chained = find_in_chain<VkPhysicalDeviceFeatures2>(
      info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const auto* basic = chained != nullptr ? &chained->features : info.pEnabledFeatures;
  driver.is_robust = basic != nullptr && basic->robustBufferAccess == VK_TRUE;
  driver.has_imageless_framebuffers =
      is_on(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
            &VkPhysicalDeviceVulkan12Features::imagelessFramebuffer) ||
      is_on(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGELESS_FRAMEBUFFER_FEATURES,
            &VkPhysicalDeviceImagelessFramebufferFeatures::imagelessFramebuffer);
}

/// The size of a structure that usually comes before the one with hostQueryReset; else 0.
std::size_t size_of_link(VkStructureType type) {
  switch (type) {
    case VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO: return sizeof(VkLayerDeviceCreateInfo);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2: return sizeof(VkPhysicalDeviceFeatures2);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES:
      return sizeof(VkPhysicalDeviceVulkan11Features);
    case VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES:
      return sizeof(VkPhysicalDeviceVulkan13Features);
    default: return 0;
  }
}

/// A create-info with hostQueryReset on. The program's own structures may be in read-only memory,
/// so the one with that feature is copied, and so are those that lead to it.
class WithHostQueryReset {
 public:
  explicit WithHostQueryReset(VkDeviceCreateInfo& info) {
    const auto* versioned = find_in_chain<VkPhysicalDeviceVulkan12Features>(
        info.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const auto* single =
        find_in_chain<VkPhysicalDeviceHostQueryResetFeatures>(info.pNext, single_.sType);
    if (versioned != nullptr) {
      is_on_ = turn_on(info, *versioned, versioned_);
    } else if (single != nullptr) {
      is_on_ = turn_on(info, *single, single_);
    } else {
      single_.hostQueryReset = VK_TRUE;
      single_.pNext = const_cast<void*>(std::exchange(info.pNext, &single_));
    }
    if (is_on_) extensions_ = with_extension(info, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME);
  }
  WithHostQueryReset(const WithHostQueryReset&) = delete;
  WithHostQueryReset& operator=(const WithHostQueryReset&) = delete;

  bool is_on() const { return is_on_; }

 private:
  template <class Features>
  bool turn_on(VkDeviceCreateInfo& info, const Features& given, Features& copy) {
    if (given.hostQueryReset == VK_TRUE) return true;
    copy = given;
    copy.hostQueryReset = VK_TRUE;
    const void** pointer = &info.pNext;
    while (*pointer != &given) {
      const std::size_t size = size_of_link(static_cast<const VkBaseInStructure*>(*pointer)->sType);
      if (size == 0) return false;
      void* link = links_.emplace_back(size).data();
      *pointer = std::memcpy(link, *pointer, size);
      pointer = &static_cast<VkDeviceCreateInfo*>(link)->pNext;  // Every structure starts alike
    }
    *pointer = &copy;
    return true;
  }

  VkPhysicalDeviceVulkan12Features versioned_{};
  VkPhysicalDeviceHostQueryResetFeatures single_ = blank<VkPhysicalDeviceHostQueryResetFeatures>(
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_HOST_QUERY_RESET_FEATURES);
  std::list<std::vector<std::byte>> links_;
  std::vector<const char*> extensions_;
  bool is_on_ = true;
};

void load_functions(Driver& driver) {
  // An extension's name for a function is offered only if the program has enabled that extension.
  const auto load = [&](const std::string& name) {
    for (const char* suffix : {"KHR", "EXT", ""})
      if (const auto function = driver.next_entry(driver.handle, (name + suffix).c_str()))
        return function;
    return PFN_vkVoidFunction{};
  };
#define VKBENCH_FUNCTION(name) driver.vk.name = reinterpret_cast<PFN_##name>(load(#name));
  VKBENCH_DEVICE_FUNCTIONS(VKBENCH_FUNCTION)
#undef VKBENCH_FUNCTION
#define VKBENCH_FUNCTION(name) \
  driver.vk.name = reinterpret_cast<PFN_##name>(driver.next_entry(driver.handle, #name));
#include "vulkan_commands.inc"
#undef VKBENCH_FUNCTION
}

}  // namespace

VkResult open_driver(std::shared_ptr<const Instance> instance, VkPhysicalDevice physical,
                     const VkDeviceCreateInfo& info, const VkAllocationCallbacks* allocator,
                     VkDevice* made, Driver& driver) {
  const auto link = [&](VkLayerFunction function) {
    return loader_link<VkLayerDeviceCreateInfo>(
        info.pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, function);
  };
  VkLayerDeviceLink*& layers = link(VK_LAYER_LINK_INFO)->u.pLayerInfo;
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      layers->pfnNextGetInstanceProcAddr(instance->handle, "vkCreateDevice"));
  driver = {.instance = std::move(instance),
            .physical = physical,
            .next_entry = layers->pfnNextGetDeviceProcAddr,
            .adopt = link(VK_LOADER_DATA_CALLBACK)->u.pfnSetDeviceLoaderData};
  layers = layers->pNext;
  describe_physical_device(driver);
  note_features(info, driver);

  VkDeviceCreateInfo changed = info;
  std::optional<WithHostQueryReset> host_reset;
  // lavapipe waits for the whole device before it gives a query's result, which can deadlock.
  if (!driver.is_lavapipe() && offers_extension(driver, VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME))
    driver.resets_queries_on_host = host_reset.emplace(changed).is_on();
  const VkResult result = create(physical, &changed, allocator, made);
  if (result != VK_SUCCESS) return result;
  driver.handle = *made;
  load_functions(driver);
  return result;
}

}  // namespace vkbench::profile::layer
