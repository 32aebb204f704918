#pragma once

// Every optional feature that vkbench turns on where a device offers it, in the order that they are
// listed. src/vulkan enables them from this table, and features.cpp checks shaders by it.
//
// FEATURE(its name in Vulkan,
//         the vk::PhysicalDevice... structure that holds it,
//         the extension that brings that structure, or "" if Vulkan 1.1 has it,
//         each SPIR-V capability or extension, shader::Usage, atomic on reals or float control that
//         takes it...)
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
  VKBENCH_FLOAT_CONTROLS(FEATURE, 16) \
  VKBENCH_FLOAT_CONTROLS(FEATURE, 32) \
  VKBENCH_FLOAT_CONTROLS(FEATURE, 64) \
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
          "VK_EXT_shader_atomic_float2", atomic(image, 32, min_max)) \
  FEATURE(shaderZeroInitializeWorkgroupMemory, ZeroInitializeWorkgroupMemoryFeatures, \
          "VK_KHR_zero_initialize_workgroup_memory", Usage::initialised_shared_memory) \
  FEATURE(workgroupMemoryExplicitLayout, WorkgroupMemoryExplicitLayoutFeaturesKHR, \
          "VK_KHR_workgroup_memory_explicit_layout", SpvCapabilityWorkgroupMemoryExplicitLayoutKHR) \
  FEATURE(workgroupMemoryExplicitLayout8BitAccess, WorkgroupMemoryExplicitLayoutFeaturesKHR, \
          "VK_KHR_workgroup_memory_explicit_layout", \
          SpvCapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR) \
  FEATURE(workgroupMemoryExplicitLayout16BitAccess, WorkgroupMemoryExplicitLayoutFeaturesKHR, \
          "VK_KHR_workgroup_memory_explicit_layout", \
          SpvCapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR) \
  FEATURE(workgroupMemoryExplicitLayoutScalarBlockLayout, WorkgroupMemoryExplicitLayoutFeaturesKHR, \
          "VK_KHR_workgroup_memory_explicit_layout", Usage::scalar_shared_layout) \
  FEATURE(shaderSubgroupClock, ShaderClockFeaturesKHR, \
          "VK_KHR_shader_clock", SpvCapabilityShaderClockKHR) \
  FEATURE(shaderDeviceClock, ShaderClockFeaturesKHR, \
          "VK_KHR_shader_clock", Usage::device_clock) \
  FEATURE(shaderSubgroupUniformControlFlow, ShaderSubgroupUniformControlFlowFeaturesKHR, \
          "VK_KHR_shader_subgroup_uniform_control_flow", "SPV_KHR_subgroup_uniform_control_flow") \
  FEATURE(shaderResourceMinLod, Features, \
          "", SpvCapabilityMinLod) \
  FEATURE(shaderResourceResidency, Features, \
          "", SpvCapabilitySparseResidency) \
  FEATURE(computeDerivativeGroupQuads, ComputeShaderDerivativesFeaturesNV, \
          "VK_NV_compute_shader_derivatives", SpvCapabilityComputeDerivativeGroupQuadsNV) \
  FEATURE(computeDerivativeGroupLinear, ComputeShaderDerivativesFeaturesNV, \
          "VK_NV_compute_shader_derivatives", SpvCapabilityComputeDerivativeGroupLinearNV) \
  FEATURE(imageFootprint, ShaderImageFootprintFeaturesNV, \
          "VK_NV_shader_image_footprint", SpvCapabilityImageFootprintNV) \
  FEATURE(shaderSMBuiltins, ShaderSMBuiltinsFeaturesNV, \
          "VK_NV_shader_sm_builtins", SpvCapabilityShaderSMBuiltinsNV) \
  FEATURE(shaderCoreBuiltins, ShaderCoreBuiltinsFeaturesARM, \
          "VK_ARM_shader_core_builtins", SpvCapabilityCoreBuiltinsARM) \
  FEATURE(shaderIntegerFunctions2, ShaderIntegerFunctions2FeaturesINTEL, \
          "VK_INTEL_shader_integer_functions2", SpvCapabilityIntegerFunctions2INTEL)
#define VKBENCH_FLOAT_CONTROLS(FEATURE, bits) \
  FEATURE(shaderDenormPreserveFloat##bits, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", control(SpvExecutionModeDenormPreserve, bits)) \
  FEATURE(shaderDenormFlushToZeroFloat##bits, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", control(SpvExecutionModeDenormFlushToZero, bits)) \
  FEATURE(shaderSignedZeroInfNanPreserveFloat##bits, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", control(SpvExecutionModeSignedZeroInfNanPreserve, bits)) \
  FEATURE(shaderRoundingModeRTEFloat##bits, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", control(SpvExecutionModeRoundingModeRTE, bits)) \
  FEATURE(shaderRoundingModeRTZFloat##bits, FloatControlsProperties, \
          "VK_KHR_shader_float_controls", control(SpvExecutionModeRoundingModeRTZ, bits))

// Extensions that have no feature. A device lists them among its features.
//
// EXTENSION(its name, each SPIR-V capability or extension that takes it...)
#define VKBENCH_EXTENSIONS(EXTENSION) \
  EXTENSION("VK_EXT_shader_subgroup_ballot", SpvCapabilitySubgroupBallotKHR) \
  EXTENSION("VK_EXT_shader_subgroup_vote", SpvCapabilitySubgroupVoteKHR) \
  EXTENSION("VK_NV_shader_subgroup_partitioned", SpvCapabilityGroupNonUniformPartitionedNV) \
  EXTENSION("VK_NV_compute_shader_derivatives", "SPV_NV_compute_shader_derivatives") \
  EXTENSION("VK_AMD_gcn_shader", "SPV_AMD_gcn_shader") \
  EXTENSION("VK_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float") \
  EXTENSION("VK_AMD_gpu_shader_int16", "SPV_AMD_gpu_shader_int16") \
  EXTENSION("VK_AMD_shader_ballot", "SPV_AMD_shader_ballot", SpvCapabilityGroups) \
  EXTENSION("VK_AMD_shader_trinary_minmax", "SPV_AMD_shader_trinary_minmax") \
  EXTENSION("VK_AMD_shader_image_load_store_lod", SpvCapabilityImageReadWriteLodAMD) \
  EXTENSION("VK_AMD_texture_gather_bias_lod", SpvCapabilityImageGatherBiasLodAMD)

// Features that Debian 12's headers predate. src/vulkan enables them where its headers allow.
#define VKBENCH_NEWER_FEATURES(FEATURE) \
  FEATURE(cooperativeMatrixKHR, CooperativeMatrixFeaturesKHR, \
          "VK_KHR_cooperative_matrix", newer::capability_matrix) \
  VKBENCH_FEATURES_OF_1_4_309(FEATURE) \
  VKBENCH_BFLOAT16_FEATURES(FEATURE) \
  VKBENCH_FEATURES_OF_1_4_341(FEATURE)
#define VKBENCH_FEATURES_OF_1_4_309(FEATURE) \
  FEATURE(shaderSubgroupRotate, ShaderSubgroupRotateFeaturesKHR, \
          "VK_KHR_shader_subgroup_rotate", SpvCapabilityGroupNonUniformRotateKHR) \
  FEATURE(shaderSubgroupRotateClustered, ShaderSubgroupRotateFeaturesKHR, \
          "VK_KHR_shader_subgroup_rotate", Usage::clustered_rotation) \
  FEATURE(shaderExpectAssume, ShaderExpectAssumeFeaturesKHR, \
          "VK_KHR_shader_expect_assume", SpvCapabilityExpectAssumeKHR) \
  FEATURE(shaderFloatControls2, ShaderFloatControls2FeaturesKHR, \
          "VK_KHR_shader_float_controls2", newer::capability_float_controls2) \
  FEATURE(shaderMaximalReconvergence, ShaderMaximalReconvergenceFeaturesKHR, \
          "VK_KHR_shader_maximal_reconvergence", "SPV_KHR_maximal_reconvergence") \
  FEATURE(shaderQuadControl, ShaderQuadControlFeaturesKHR, \
          "VK_KHR_shader_quad_control", newer::capability_quad_control) \
  FEATURE(shaderRelaxedExtendedInstruction, ShaderRelaxedExtendedInstructionFeaturesKHR, \
          "VK_KHR_shader_relaxed_extended_instruction", "SPV_KHR_relaxed_extended_instruction") \
  FEATURE(shaderReplicatedComposites, ShaderReplicatedCompositesFeaturesEXT, \
          "VK_EXT_shader_replicated_composites", newer::capability_replicated_composites) \
  FEATURE(shaderRawAccessChains, RawAccessChainsFeaturesNV, \
          "VK_NV_raw_access_chains", newer::capability_raw_access_chains) \
  FEATURE(shaderFloat16VectorAtomics, ShaderAtomicFloat16VectorFeaturesNV, \
          "VK_NV_shader_atomic_float16_vector", newer::capability_half_vector_atomics) \
  FEATURE(cooperativeMatrixWorkgroupScope, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2") \
  FEATURE(cooperativeMatrixFlexibleDimensions, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2") \
  FEATURE(cooperativeMatrixReductions, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2", newer::capability_matrix_reductions) \
  FEATURE(cooperativeMatrixConversions, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2", newer::capability_matrix_conversions) \
  FEATURE(cooperativeMatrixPerElementOperations, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2", newer::capability_matrix_per_element) \
  FEATURE(cooperativeMatrixTensorAddressing, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2", newer::capability_matrix_tensors, \
          newer::capability_tensors) \
  FEATURE(cooperativeMatrixBlockLoads, CooperativeMatrix2FeaturesNV, \
          "VK_NV_cooperative_matrix2", newer::capability_matrix_block_loads) \
  FEATURE(cooperativeVector, CooperativeVectorFeaturesNV, \
          "VK_NV_cooperative_vector", newer::capability_vector) \
  FEATURE(cooperativeVectorTraining, CooperativeVectorFeaturesNV, \
          "VK_NV_cooperative_vector", newer::capability_vector_training)
#define VKBENCH_FEATURES_OF_1_4_341(FEATURE) \
  FEATURE(shaderFloat8, ShaderFloat8FeaturesEXT, \
          "VK_EXT_shader_float8", newer::capability_float8) \
  FEATURE(shaderFloat8CooperativeMatrix, ShaderFloat8FeaturesEXT, \
          "VK_EXT_shader_float8", newer::capability_float8_matrix) \
  FEATURE(shaderFmaFloat16, ShaderFmaFeaturesKHR, \
          "VK_KHR_shader_fma", Usage::fma16) \
  FEATURE(shaderFmaFloat32, ShaderFmaFeaturesKHR, \
          "VK_KHR_shader_fma", newer::capability_fma) \
  FEATURE(shaderFmaFloat64, ShaderFmaFeaturesKHR, \
          "VK_KHR_shader_fma", Usage::fma64) \
  FEATURE(shader64BitIndexing, Shader64BitIndexingFeaturesEXT, \
          "VK_EXT_shader_64bit_indexing", newer::capability_64_bit_indexing) \
  FEATURE(longVector, ShaderLongVectorFeaturesEXT, \
          "VK_EXT_shader_long_vector", newer::capability_long_vector)
#define VKBENCH_BFLOAT16_FEATURES(FEATURE) \
  FEATURE(shaderBFloat16Type, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16) \
  FEATURE(shaderBFloat16DotProduct, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16_dot) \
  FEATURE(shaderBFloat16CooperativeMatrix, ShaderBfloat16FeaturesKHR, \
          "VK_KHR_shader_bfloat16", newer::capability_bfloat16_matrix)
// clang-format on
