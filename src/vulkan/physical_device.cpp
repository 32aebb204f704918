#include "vulkan/physical_device.hpp"

#include <algorithm>

#include "program/feature_table.hpp"
#include "vulkan/description.hpp"

namespace vkbench::vulkan {
namespace {

using Vulkan12 = vk::PhysicalDeviceVulkan12Features;

std::vector<std::string> subgroup_operations(const vk::PhysicalDeviceSubgroupProperties& subgroup) {
  using Bit = vk::SubgroupFeatureFlagBits;
  std::vector<std::string> names;
  if (!(subgroup.supportedStages & vk::ShaderStageFlagBits::eCompute)) return names;
  for (const auto& [bit, name] : {std::pair{Bit::eBasic, "basic"},
                                  {Bit::eVote, "vote"},
                                  {Bit::eArithmetic, "arithmetic"},
                                  {Bit::eBallot, "ballot"},
                                  {Bit::eShuffle, "shuffle"},
                                  {Bit::eShuffleRelative, "shuffle-relative"},
                                  {Bit::eClustered, "clustered"},
                                  {Bit::eQuad, "quad"}})
    if (subgroup.supportedOperations & bit) names.emplace_back(name);
  return names;
}

/// True for the product that `peak` runs: 16 x 16 x 16 in a subgroup, of fp16 with fp32 sums.
bool is_usual_matrix_product(const VkCooperativeMatrixPropertiesNV& product) {
  return product.MSize == 16 && product.NSize == 16 && product.KSize == 16 &&
         product.AType == VK_COMPONENT_TYPE_FLOAT16_NV && product.BType == product.AType &&
         product.CType == VK_COMPONENT_TYPE_FLOAT32_NV && product.DType == product.CType &&
         product.scope == VK_SCOPE_SUBGROUP_NV;
}

template <class Struct>
Struct features_of(const vk::raii::PhysicalDevice& device) {
  return device.getFeatures2<vk::PhysicalDeviceFeatures2, Struct>().template get<Struct>();
}

}  // namespace

PhysicalDevice::PhysicalDevice(vk::raii::PhysicalDevice handle, std::uint32_t index,
                               InstanceOptions options)
    : handle_(std::move(handle)) {
  const vk::PhysicalDeviceProperties basics = handle_.getProperties();
  info_ = describe_device(basics, handle_.getMemoryProperties());
  info_.index = index;
  api_version_ = basics.apiVersion;
  if (!info_.unusable.empty()) return;
  for (const vk::ExtensionProperties& extension : handle_.enumerateDeviceExtensionProperties())
    offered_extensions_.emplace(extension.extensionName.data());
  describe_details();
  choose_queue(options.counters);
  choose_features();
  if (options.robust) enable_robust_access();
  info_.abilities = std::make_shared<program::Abilities>(find_abilities(*this));
}

void PhysicalDevice::describe_details() {
  const auto subgroup = properties<vk::PhysicalDeviceSubgroupProperties>();
  info_.subgroup_size = subgroup.subgroupSize;
  info_.subgroup_operations = subgroup_operations(subgroup);
  info_.limits.allocation_bytes =
      properties<vk::PhysicalDeviceMaintenance3Properties>().maxMemoryAllocationSize;
  if (offered_extensions_.contains(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    const auto driver = properties<vk::PhysicalDeviceDriverProperties>();
    describe_driver(driver, info_);
    driver_ = static_cast<VkDriverId>(driver.driverID);
  }
}

void PhysicalDevice::choose_queue(bool for_counters) {
  const std::vector<vk::QueueFamilyProperties> families = handle_.getQueueFamilyProperties();
  // AMD's and Intel's drivers count only on the graphics queue.
  const auto can_count = [&](const vk::QueueFamilyProperties& family) {
    const auto index = static_cast<std::uint32_t>(&family - families.data());
    return offers(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME) &&
           !handle_.enumerateQueueFamilyPerformanceQueryCountersKHR(index).first.empty();
  };
  // A queue without graphics has less state to carry: on NVIDIA it launches 1.3 µs sooner.
  const auto rank = [&](const vk::QueueFamilyProperties& family) {
    return std::array{static_cast<bool>(family.queueFlags & vk::QueueFlagBits::eCompute),
                      for_counters && can_count(family), family.timestampValidBits > 0,
                      !(family.queueFlags & vk::QueueFlagBits::eGraphics)};
  };
  const auto best = std::ranges::max_element(families, {}, rank);
  if (best == families.end() || !rank(*best).front()) {
    info_.unusable = "it has no compute queue";
    return;
  }
  queue_family_ = static_cast<std::uint32_t>(best - families.begin());
  if (info_.timestamp_period_ns > 0) info_.timestamp_bits = best->timestampValidBits;
}

bool PhysicalDevice::enable_extension(const std::string& name) {
  if (offered_extensions_.contains(name)) extensions_.insert(name);
  return extensions_.contains(name);
}

/// Adds a structure to those that the device is created with, unless it is there.
template <class Struct>
Struct& PhysicalDevice::requested() {
  std::shared_ptr<void>& held = feature_chain_[Struct::structureType];
  if (!held) {
    auto added = std::make_shared<Struct>();
    added->pNext = std::exchange(features_.pNext, added.get());
    held = std::move(added);
  }
  return *static_cast<Struct*>(held.get());
}

/// `member` picks the feature out of any structure that has it.
template <class Struct, class Member>
bool PhysicalDevice::enable_feature(Member member, const std::string& extension) {
  if (!extension.empty() && !enable_extension(extension)) return false;
  // Some features are only in this structure, and it may not be mixed with those that it replaces.
  if constexpr (std::is_invocable_v<Member, Vulkan12&> && !std::is_same_v<Struct, Vulkan12>)
    if (api_version_ >= VK_API_VERSION_1_2) return enable_feature<Vulkan12>(member, extension);
  const auto offered = [&](Struct all) { return member(all); };
  if constexpr (std::is_same_v<Struct, vk::PhysicalDeviceFeatures>)
    return (member(features_.features) = offered(handle_.getFeatures()));
  else if constexpr (vk::StructExtends<Struct, vk::PhysicalDeviceProperties2>::value)
    return offered(properties<Struct>());  // Its extension is all that it takes
  else
    return (member(requested<Struct>()) = offered(features_of<Struct>(handle_)));
}

void PhysicalDevice::choose_features() {
  constexpr const char* matrices = VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME;
  if (offered_extensions_.contains(matrices) &&
      std::ranges::none_of(handle_.getCooperativeMatrixPropertiesNV(), is_usual_matrix_product))
    offered_extensions_.erase(matrices);
#ifdef VK_NV_cooperative_matrix2
  // With this extension on, its limit holds for every matrix, and Intel's driver gives 0.
  if (offers(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME) &&
      properties<vk::PhysicalDeviceCooperativeMatrix2PropertiesNV>()
              .cooperativeMatrixFlexibleDimensionsMaxDimension == 0)
    offered_extensions_.erase(VK_NV_COOPERATIVE_MATRIX_2_EXTENSION_NAME);
#endif

  // From Vulkan 1.2, each of these extensions goes with a feature.
  if (api_version_ >= VK_API_VERSION_1_2) {
    for (const auto& [member, extension] :
         {std::pair{&Vulkan12::samplerFilterMinmax, VK_EXT_SAMPLER_FILTER_MINMAX_EXTENSION_NAME},
          {&Vulkan12::descriptorIndexing, VK_EXT_DESCRIPTOR_INDEXING_EXTENSION_NAME}}) {
      requested<Vulkan12>().*member = features_of<Vulkan12>(handle_).*member;
      if (requested<Vulkan12>().*member == VK_FALSE) offered_extensions_.erase(extension);
    }
  }

  const auto list = [this](const char* name, bool is_enabled) {
    if (is_enabled) info_.features.emplace_back(name);
  };
#define VKBENCH_MEMBER(name) [](auto& all) -> decltype((all.name)) { return all.name; }
#define VKBENCH_FIRST(first, ...) first
#define VKBENCH_ENABLE(name, structure, ...)                                      \
  list(#name, enable_feature<vk::PhysicalDevice##structure>(VKBENCH_MEMBER(name), \
                                                            VKBENCH_FIRST(__VA_ARGS__, unused)));
  VKBENCH_FEATURES(VKBENCH_ENABLE)
#ifdef VK_KHR_cooperative_matrix
  // NVIDIA's older extension has the plain name.
  list("cooperativeMatrixKHR",
       enable_feature<vk::PhysicalDeviceCooperativeMatrixFeaturesKHR>(
           VKBENCH_MEMBER(cooperativeMatrix), VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME));
#endif
#ifdef VK_KHR_shader_bfloat16
  VKBENCH_BFLOAT16_FEATURES(VKBENCH_ENABLE)
#endif
#if VK_HEADER_VERSION >= 309
  // It has the features of NVIDIA's extension, which a device need not offer as well.
  if (constexpr const char* derivatives = VK_KHR_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME;
      enable_extension(derivatives) && !offers(VK_NV_COMPUTE_SHADER_DERIVATIVES_EXTENSION_NAME)) {
    VKBENCH_ENABLE(computeDerivativeGroupQuads, ComputeShaderDerivativesFeaturesKHR, derivatives)
    VKBENCH_ENABLE(computeDerivativeGroupLinear, ComputeShaderDerivativesFeaturesKHR, derivatives)
  }
  VKBENCH_FEATURES_OF_1_4_309(VKBENCH_ENABLE)
#endif
#if VK_HEADER_VERSION >= 341
  VKBENCH_FEATURES_OF_1_4_341(VKBENCH_ENABLE)
#endif
#undef VKBENCH_ENABLE
#define VKBENCH_ENABLE(extension, ...) list(extension, enable_extension(extension));
  VKBENCH_EXTENSIONS(VKBENCH_ENABLE)
#undef VKBENCH_ENABLE
#undef VKBENCH_FIRST
  enable_extension(VK_KHR_SPIRV_1_4_EXTENSION_NAME);  // Explicit layouts rest on it
  enable_extension(VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME);
  enable_extension(VK_EXT_SAMPLER_FILTER_MINMAX_EXTENSION_NAME);
  enable_extension(portability_subset);  // Obligatory where it is offered
}

/// Only the second feature promises zeros. The first may give any value from the buffer.
void PhysicalDevice::enable_robust_access() {
  if (!enable_feature<vk::PhysicalDeviceFeatures>(VKBENCH_MEMBER(robustBufferAccess), "")) return;
  info_.features.emplace_back("robustBufferAccess");
  if (enable_feature<vk::PhysicalDeviceRobustness2FeaturesEXT>(VKBENCH_MEMBER(robustBufferAccess2),
                                                               VK_EXT_ROBUSTNESS_2_EXTENSION_NAME))
    info_.features.emplace_back("robustBufferAccess2");
}
#undef VKBENCH_MEMBER

vk::raii::Device PhysicalDevice::create_device() const {
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queue_family_, 1, &priority);
  std::vector<const char*> extensions;
  std::ranges::transform(extensions_, std::back_inserter(extensions),
                         [](const std::string& name) { return name.c_str(); });
  return {handle_, vk::DeviceCreateInfo({}, queue, {}, extensions, nullptr, &features_)};
}

}  // namespace vkbench::vulkan
