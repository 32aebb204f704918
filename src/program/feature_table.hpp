#pragma once

// Every optional feature that vkbench turns on where a device offers it, in the order that they are
// listed. src/gpu enables them from this table, and features.cpp holds shaders against it.
//
// FEATURE(its name in Vulkan,
//         the vk::PhysicalDevice... structure that holds it,
//         the extension that brings that structure, or "" if Vulkan 1.1 has it,
//         each SPIR-V capability or spirv::Usage that takes it...)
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
          "VK_KHR_shader_atomic_int64", SpvCapabilityInt64Atomics) \
  FEATURE(shaderSharedInt64Atomics, ShaderAtomicInt64Features, "VK_KHR_shader_atomic_int64") \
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
          "VK_KHR_shader_float_controls", SpvCapabilityRoundingModeRTE)
// clang-format on
