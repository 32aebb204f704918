#include "gpu/physical_device.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vkbench::gpu {
namespace {

constexpr const char* portability_subset = "VK_KHR_portability_subset";

DeviceType device_type(vk::PhysicalDeviceType type) {
  switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu: return DeviceType::discrete;
    case vk::PhysicalDeviceType::eIntegratedGpu: return DeviceType::integrated;
    case vk::PhysicalDeviceType::eVirtualGpu: return DeviceType::virtual_gpu;
    case vk::PhysicalDeviceType::eCpu: return DeviceType::cpu;
    default: return DeviceType::other;
  }
}

std::string version_text(std::uint32_t version) {
  return fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version),
                     VK_API_VERSION_PATCH(version));
}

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

/// The one that `peak` runs: 16 x 16 x 16 in a subgroup, with fp16 factors and fp32 sums.
bool is_usual_matrix_product(const VkCooperativeMatrixPropertiesNV& product) {
  return product.MSize == 16 && product.NSize == 16 && product.KSize == 16 &&
         product.AType == VK_COMPONENT_TYPE_FLOAT16_NV && product.BType == product.AType &&
         product.CType == VK_COMPONENT_TYPE_FLOAT32_NV && product.DType == product.CType &&
         product.scope == VK_SCOPE_SUBGROUP_NV;
}

template <class Struct>
Struct properties_of(const vk::raii::PhysicalDevice& device) {
  return device.getProperties2<vk::PhysicalDeviceProperties2, Struct>().template get<Struct>();
}

}  // namespace

PhysicalDevice::PhysicalDevice(vk::raii::PhysicalDevice handle, std::uint32_t index)
    : handle_(std::move(handle)) {
  info_.index = index;
  describe_basics();
  if (!info_.unusable.empty()) return;
  for (const vk::ExtensionProperties& extension : handle_.enumerateDeviceExtensionProperties())
    offered_extensions_.emplace(extension.extensionName.data());
  describe_details();
  choose_queue();
  choose_features();
}

void PhysicalDevice::describe_basics() {
  const vk::PhysicalDeviceProperties properties = handle_.getProperties();
  const vk::PhysicalDeviceLimits& limits = properties.limits;
  info_.name = properties.deviceName.data();
  info_.type = device_type(properties.deviceType);
  info_.vendor_id = properties.vendorID;
  info_.device_id = properties.deviceID;
  info_.driver_version = version_text(properties.driverVersion);
  info_.api_version = version_text(properties.apiVersion);
  info_.timestamp_period_ns = limits.timestampPeriod;
  info_.limits = {.workgroup_invocations = limits.maxComputeWorkGroupInvocations,
                  .workgroup_size = limits.maxComputeWorkGroupSize,
                  .workgroup_count = limits.maxComputeWorkGroupCount,
                  .shared_memory_bytes = limits.maxComputeSharedMemorySize,
                  .push_constant_bytes = limits.maxPushConstantsSize,
                  .storage_buffers = limits.maxPerStageDescriptorStorageBuffers,
                  .storage_buffer_bytes = limits.maxStorageBufferRange,
                  .uniform_buffers = limits.maxPerStageDescriptorUniformBuffers,
                  .uniform_buffer_bytes = limits.maxUniformBufferRange,
                  .descriptor_sets = limits.maxBoundDescriptorSets};
  if (properties.apiVersion < VK_API_VERSION_1_1)
    info_.unusable = "its driver offers only Vulkan 1.0, and vkbench needs 1.1";

  const vk::PhysicalDeviceMemoryProperties memory = handle_.getMemoryProperties();
  info_.unified_memory = true;
  for (const vk::MemoryHeap& heap : std::span(memory.memoryHeaps.data(), memory.memoryHeapCount)) {
    if (heap.flags & vk::MemoryHeapFlagBits::eDeviceLocal)
      info_.memory_bytes = std::max<std::uint64_t>(info_.memory_bytes, heap.size);
    else
      info_.unified_memory = false;
  }
  // An APU shows its carve-out as a heap of its own, though it is the same memory.
  if (info_.type == DeviceType::integrated) info_.unified_memory = true;
}

void PhysicalDevice::describe_details() {
  const auto subgroup = properties_of<vk::PhysicalDeviceSubgroupProperties>(handle_);
  info_.subgroup_size = subgroup.subgroupSize;
  info_.subgroup_operations = subgroup_operations(subgroup);
  info_.limits.allocation_bytes =
      properties_of<vk::PhysicalDeviceMaintenance3Properties>(handle_).maxMemoryAllocationSize;
  if (offered_extensions_.contains(VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME)) {
    const auto driver = properties_of<vk::PhysicalDeviceDriverProperties>(handle_);
    info_.driver = driver.driverName.data();
    // vulkan.hpp spells this one MesaV3Dv.
    const bool v3dv = static_cast<VkDriverId>(driver.driverID) == VK_DRIVER_ID_MESA_V3DV;
    info_.driver_id = v3dv ? "MesaV3DV" : vk::to_string(driver.driverID);
    if (driver.driverInfo.front() != '\0') info_.driver_version = driver.driverInfo.data();
  }
}

void PhysicalDevice::choose_queue() {
  const std::vector<vk::QueueFamilyProperties> families = handle_.getQueueFamilyProperties();
  // A queue without graphics has less state to carry: on NVIDIA it launches 1.3 µs sooner.
  const auto rank = [](const vk::QueueFamilyProperties& family) {
    return std::array{static_cast<bool>(family.queueFlags & vk::QueueFlagBits::eCompute),
                      family.timestampValidBits > 0,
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

bool PhysicalDevice::enable_extension(const char* name) {
  if (!offered_extensions_.contains(name)) return false;
  extensions_.push_back(name);
  return true;
}

template <class Struct>
Struct PhysicalDevice::keep_offered(const Struct& offered, Members<Struct> members) {
  Struct wanted;
  for (const auto& [name, member] : members) {
    wanted.*member = offered.*member;
    if (offered.*member) info_.features.emplace_back(name);
  }
  return wanted;
}

template <class Struct>
void PhysicalDevice::enable_features(const char* extension, Members<Struct> members) {
  if (extension != nullptr && !enable_extension(extension)) return;
  const auto offered = handle_.getFeatures2<vk::PhysicalDeviceFeatures2, Struct>();
  auto wanted = std::make_shared<Struct>(keep_offered(offered.template get<Struct>(), members));
  wanted->pNext = std::exchange(features_.pNext, wanted.get());
  feature_chain_.push_back(std::move(wanted));
}

#define FEATURE(name) {#name, &F::name}

void PhysicalDevice::choose_features() {
  {
    using F = vk::PhysicalDeviceFeatures;
    features_.features =
        keep_offered<F>(handle_.getFeatures(),
                        {FEATURE(shaderInt16), FEATURE(shaderInt64), FEATURE(shaderFloat64)});
  }
  {
    using F = vk::PhysicalDevice16BitStorageFeatures;
    enable_features<F>(nullptr, {FEATURE(storageBuffer16BitAccess), FEATURE(storagePushConstant16),
                                 FEATURE(uniformAndStorageBuffer16BitAccess)});
  }
  {
    using F = vk::PhysicalDeviceVariablePointersFeatures;
    enable_features<F>(nullptr,
                       {FEATURE(variablePointersStorageBuffer), FEATURE(variablePointers)});
  }
  {
    using F = vk::PhysicalDevice8BitStorageFeatures;
    enable_features<F>(VK_KHR_8BIT_STORAGE_EXTENSION_NAME,
                       {FEATURE(storageBuffer8BitAccess), FEATURE(storagePushConstant8),
                        FEATURE(uniformAndStorageBuffer8BitAccess)});
  }
  {
    using F = vk::PhysicalDeviceShaderFloat16Int8Features;
    enable_features<F>(VK_KHR_SHADER_FLOAT16_INT8_EXTENSION_NAME,
                       {FEATURE(shaderFloat16), FEATURE(shaderInt8)});
  }
  {
    using F = vk::PhysicalDeviceShaderAtomicInt64Features;
    enable_features<F>(VK_KHR_SHADER_ATOMIC_INT64_EXTENSION_NAME,
                       {FEATURE(shaderBufferInt64Atomics), FEATURE(shaderSharedInt64Atomics)});
  }
  {
    using F = vk::PhysicalDeviceShaderSubgroupExtendedTypesFeatures;
    enable_features<F>(VK_KHR_SHADER_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME,
                       {FEATURE(shaderSubgroupExtendedTypes)});
  }
  {
    using F = vk::PhysicalDeviceShaderIntegerDotProductFeatures;
    enable_features<F>(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME,
                       {FEATURE(shaderIntegerDotProduct)});
  }
  {
    using F = vk::PhysicalDeviceScalarBlockLayoutFeatures;
    enable_features<F>(VK_EXT_SCALAR_BLOCK_LAYOUT_EXTENSION_NAME, {FEATURE(scalarBlockLayout)});
  }
  {
    using F = vk::PhysicalDeviceVulkanMemoryModelFeatures;
    enable_features<F>(VK_KHR_VULKAN_MEMORY_MODEL_EXTENSION_NAME,
                       {FEATURE(vulkanMemoryModel), FEATURE(vulkanMemoryModelDeviceScope)});
  }
  {
    using F = vk::PhysicalDeviceMaintenance4Features;
    enable_features<F>(VK_KHR_MAINTENANCE_4_EXTENSION_NAME, {FEATURE(maintenance4)});
  }
  {
    using F = vk::PhysicalDeviceHostQueryResetFeatures;
    enable_features<F>(VK_EXT_HOST_QUERY_RESET_EXTENSION_NAME, {FEATURE(hostQueryReset)});
  }
  {
    using F = vk::PhysicalDevicePerformanceQueryFeaturesKHR;
    enable_features<F>(VK_KHR_PERFORMANCE_QUERY_EXTENSION_NAME,
                       {FEATURE(performanceCounterQueryPools)});
  }
  {
    using F = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR;
    enable_features<F>(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                       {FEATURE(pipelineExecutableInfo)});
  }
  if (offered_extensions_.contains(VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME) &&
      std::ranges::any_of(handle_.getCooperativeMatrixPropertiesNV(), is_usual_matrix_product)) {
    using F = vk::PhysicalDeviceCooperativeMatrixFeaturesNV;
    enable_features<F>(VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME, {FEATURE(cooperativeMatrix)});
  }
  if (enable_extension(VK_KHR_SHADER_FLOAT_CONTROLS_EXTENSION_NAME)) {
    using F = vk::PhysicalDeviceFloatControlsProperties;
    keep_offered<F>(properties_of<F>(handle_), {FEATURE(shaderRoundingModeRTEFloat32)});
  }
  enable_extension(VK_KHR_SHADER_NON_SEMANTIC_INFO_EXTENSION_NAME);
  enable_extension(portability_subset);  // Obligatory where it is offered
}

#undef FEATURE

bool PhysicalDevice::has_cheap_events() const {
  // On V3D setting one is a kernel job, and a portability driver need not have them at all.
  return info_.driver_id != "MesaV3DV" && !offered_extensions_.contains(portability_subset);
}

vk::raii::Device PhysicalDevice::create_device() const {
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue({}, queue_family_, 1, &priority);
  return {handle_, vk::DeviceCreateInfo({}, queue, {}, extensions_, nullptr, &features_)};
}

}  // namespace vkbench::gpu
