#pragma once

// Every optional feature that vkbench turns on where a device offers it, in the order that they are
// listed. src/vulkan enables them from this table, and features.cpp checks shaders by it.
//
// FEATURE(its name in Vulkan,
//         the vk::PhysicalDevice... structure that holds it,
//         the extension that brings that structure, or "" if Vulkan 1.1 has it,
//         each SPIR-V capability, shader::Usage or atomic on reals that takes it...)
//
// clang-format off
#define VKBENCH_FEATURES(FEATURE) \
  FEATURE(shaderInt16, Features, "", SpvCapabilityInt16) \
  FEATURE(shaderInt64, Features, "", SpvCapabilityInt64) \
  FEATURE(shaderFloat64, Features, "", SpvCapabilityFloat64) \
  FEATURE(storageBuffer16BitAccess, 16BitStorageFeatures, \
          "", SpvCapabilityStorageBuffer16BitAccess) \
  FEATURE(storagePushConstant16, 16BitStorageFeatures, "", SpvCapabilityStoragePushConstant16) \
  FEATURE(uniformAndStorageBuffer16BitAccess, 16BitStorageFeatures, \
          "", SpvCapabilityUniformAndStorageBuffer16BitAccess) \
  FEATURE(variablePointersStorageBuffer, VariablePointersFeatures, \
          "", SpvCapabilityVariablePointersStorageBuffer) \
  FEATURE(variablePointers, VariablePointersFeatures, "", SpvCapabilityVariablePointers) \
  FEATURE(storageBuffer8BitAccess, 8BitStorageFeatures, \
          "VK_KHR_8bit_storage", SpvCapabilityStorageBuffer8BitAccess) \
  FEATURE(storagePushConstant8, 8BitStorageFeatures, \
          "VK_KHR_8bit_storage", SpvCapabilityStoragePushConstant8) \
  FEATURE(uniformAndStorageBuffer8BitAccess, 8BitStorageFeatures, \
          "VK_KHR_8bit_storage", SpvCapabilityUniformAndStorageBuffer8BitAccess) \
  FEATURE(shaderFloat16, ShaderFloat16Int8Features, \
          "VK_KHR_shader_float16_int8", SpvCapabilityFloat16) \
  FEATURE(shaderInt8, ShaderFloat16Int8Features, "VK_KHR_shader_float16_int8", SpvCapabilityInt8) \
  FEATURE(shaderBufferInt64Atomics, ShaderAtomicInt64Features, \
          "VK_KHR_shader_atomic_int64", Usage::buffer_int64_atomics) \
  FEATURE(shaderSharedInt64Atomics, ShaderAtomicInt64Features, \
          "VK_KHR_shader_atomic_int64", Usage::shared_int64_atomics) \
  FEATURE(shaderSubgroupExtendedTypes, ShaderSubgroupExtendedTypesFeatures, \
          "VK_KHR_shader_subgroup_extended_types", Usage::extended_subgroup_types) \
  FEATURE(shaderIntegerDotProduct, ShaderIntegerDotProductFeatures, \
          "VK_KHR_shader_integer_dot_product", SpvCapabilityDotProductKHR, \
          SpvCapabilityDotProductInputAllKHR, SpvCapabilityDotProductInput4x8BitKHR, \
          SpvCapabilityDotProductInput4x8BitPackedKHR) \
  FEATURE(scalarBlockLayout, ScalarBlockLayoutFeatures, \
          "VK_EXT_scalar_block_layout", Usage::scalar_block_layout) \
  FEATURE(vulkanMemoryModel, VulkanMemoryModelFeatures, \
          "VK_KHR_vulkan_memory_model", SpvCapabilityVulkanMemoryModel) \
  FEATURE(vulkanMemoryModelDeviceScope, VulkanMemoryModelFeatures, \
          "VK_KHR_vulkan_memory_model", SpvCapabilityVulkanMemoryModelDeviceScope) \
  FEATURE(maintenance4, Maintenance4Features, "VK_KHR_maintenance4", Usage::workgroup_size_by_id) \
  FEATURE(hostQueryReset, HostQueryResetFeatures, "VK_EXT_host_query_reset") \
  FEATURE(performanceCounterQueryPools, PerformanceQueryFeaturesKHR, "VK_KHR_performance_query") \
  FEATURE(pipelineExecutableInfo, PipelineExecutablePropertiesFeaturesKHR, \
          "VK_KHR_pipeline_executable_properties") \
  FEATURE(cooperativeMatrix, CooperativeMatrixFeaturesNV, \
          "VK_NV_cooperative_matrix", SpvCapabilityCooperativeMatrixNV) \
  FEATURE(shaderRoundingModeRTEFloat32, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", SpvCapabilityRoundingModeRTE) \
  FEATURE(shaderStorageImageExtendedFormats, Features, \
          "", SpvCapabilityStorageImageExtendedFormats) \
  FEATURE(shaderStorageImageReadWithoutFormat, Features, \
          "", SpvCapabilityStorageImageReadWithoutFormat) \
  FEATURE(shaderStorageImageWriteWithoutFormat, Features, \
          "", SpvCapabilityStorageImageWriteWithoutFormat) \
  FEATURE(shaderImageGatherExtended, Features, "", SpvCapabilityImageGatherExtended) \
  FEATURE(robustImageAccess, ImageRobustnessFeatures, "VK_EXT_image_robustness") \
  FEATURE(shaderUniformBufferArrayDynamicIndexing, Features, \
          "", SpvCapabilityUniformBufferArrayDynamicIndexing) \
  FEATURE(shaderSampledImageArrayDynamicIndexing, Features, \
          "", SpvCapabilitySampledImageArrayDynamicIndexing) \
  FEATURE(shaderStorageBufferArrayDynamicIndexing, Features, \
          "", SpvCapabilityStorageBufferArrayDynamicIndexing) \
  FEATURE(shaderStorageImageArrayDynamicIndexing, Features, \
          "", SpvCapabilityStorageImageArrayDynamicIndexing) \
  FEATURE(shaderUniformTexelBufferArrayDynamicIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityUniformTexelBufferArrayDynamicIndexing) \
  FEATURE(shaderStorageTexelBufferArrayDynamicIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityStorageTexelBufferArrayDynamicIndexing) \
  FEATURE(shaderUniformBufferArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityUniformBufferArrayNonUniformIndexing) \
  FEATURE(shaderSampledImageArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilitySampledImageArrayNonUniformIndexing) \
  FEATURE(shaderStorageBufferArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityStorageBufferArrayNonUniformIndexing) \
  FEATURE(shaderStorageImageArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityStorageImageArrayNonUniformIndexing) \
  FEATURE(shaderUniformTexelBufferArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityUniformTexelBufferArrayNonUniformIndexing) \
  FEATURE(shaderStorageTexelBufferArrayNonUniformIndexing, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityStorageTexelBufferArrayNonUniformIndexing) \
  FEATURE(runtimeDescriptorArray, DescriptorIndexingFeatures, \
          "VK_EXT_descriptor_indexing", SpvCapabilityRuntimeDescriptorArray) \
  FEATURE(bufferDeviceAddress, BufferDeviceAddressFeatures, \
          "VK_KHR_buffer_device_address", SpvCapabilityPhysicalStorageBufferAddresses) \
  FEATURE(subgroupSizeControl, SubgroupSizeControlFeatures, "VK_EXT_subgroup_size_control") \
  FEATURE(computeFullSubgroups, SubgroupSizeControlFeatures, "VK_EXT_subgroup_size_control") \
  FEATURE(shaderBufferFloat16Atomics, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(buffer, 16, exchange)) \
  FEATURE(shaderBufferFloat16AtomicAdd, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(buffer, 16, add)) \
  FEATURE(shaderBufferFloat16AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(buffer, 16, min_max)) \
  FEATURE(shaderBufferFloat32Atomics, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(buffer, 32, exchange)) \
  FEATURE(shaderBufferFloat32AtomicAdd, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(buffer, 32, add)) \
  FEATURE(shaderBufferFloat32AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(buffer, 32, min_max)) \
  FEATURE(shaderBufferFloat64Atomics, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(buffer, 64, exchange)) \
  FEATURE(shaderBufferFloat64AtomicAdd, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(buffer, 64, add)) \
  FEATURE(shaderBufferFloat64AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(buffer, 64, min_max)) \
  FEATURE(shaderSharedFloat16Atomics, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(shared, 16, exchange)) \
  FEATURE(shaderSharedFloat16AtomicAdd, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(shared, 16, add)) \
  FEATURE(shaderSharedFloat16AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(shared, 16, min_max)) \
  FEATURE(shaderSharedFloat32Atomics, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(shared, 32, exchange)) \
  FEATURE(shaderSharedFloat32AtomicAdd, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(shared, 32, add)) \
  FEATURE(shaderSharedFloat32AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(shared, 32, min_max)) \
  FEATURE(shaderSharedFloat64Atomics, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(shared, 64, exchange)) \
  FEATURE(shaderSharedFloat64AtomicAdd, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(shared, 64, add)) \
  FEATURE(shaderSharedFloat64AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(shared, 64, min_max)) \
  FEATURE(shaderImageFloat32Atomics, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(image, 32, exchange)) \
  FEATURE(shaderImageFloat32AtomicAdd, ShaderAtomicFloatFeaturesEXT, \
          "VK_EXT_shader_atomic_float", atomic(image, 32, add)) \
  FEATURE(shaderImageFloat32AtomicMinMax, ShaderAtomicFloat2FeaturesEXT, \
          "VK_EXT_shader_atomic_float2", atomic(image, 32, min_max))

// Features that Debian 12's headers predate. src/vulkan enables them where its headers allow.
#define VKBENCH_NEWER_FEATURES(FEATURE) \
  FEATURE(cooperativeMatrixKHR, CooperativeMatrixFeaturesKHR, \
          "VK_KHR_cooperative_matrix", newer::capability_matrix) \
  VKBENCH_BFLOAT16_FEATURES(FEATURE)
#define VKBENCH_BFLOAT16_FEATURES(FEATURE) \
  FEATURE(shaderBFloat16Type, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16) \
  FEATURE(shaderBFloat16DotProduct, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16_dot) \
  FEATURE(shaderBFloat16CooperativeMatrix, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16_matrix)
// clang-format on
