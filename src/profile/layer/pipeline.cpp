#include "profile/layer/pipeline.hpp"

#include <bit>
#include <cstring>

#include "profile/layer/device.hpp"
#include "profile/layer/link.hpp"
#include "shader/words.hpp"

namespace vkbench::profile::layer {
namespace {

/// Null unless it has a compute entry point, so that other shaders cost no memory.
std::shared_ptr<ShaderModule> module_of(Device& device, const void* code, std::size_t bytes) {
  const std::span words(static_cast<const std::uint32_t*>(code), bytes / sizeof(std::uint32_t));
  bool computes = false;
  bool uses_addresses = false;
  shader::for_each_instruction(words, [&](std::uint32_t opcode, shader::Operands operands) {
    if (operands.empty()) return;
    computes |= opcode == SpvOpEntryPoint && operands[0] == SpvExecutionModelGLCompute;
    uses_addresses |=
        opcode == SpvOpCapability && operands[0] == SpvCapabilityPhysicalStorageBufferAddresses;
  });
  if (!computes) return nullptr;
  if (uses_addresses) device.needs_revocable_snapshots = true;
  return std::make_shared<ShaderModule>(ShaderModule{
      std::make_shared<shader::Words>(words.begin(), words.end()), hash_of(std::as_bytes(words))});
}

KernelFacts facts_of(const char* entry, const VkSpecializationInfo* constants, const void* chain,
                     bool robust) {
  KernelFacts facts{.entry = entry != nullptr ? entry : "main", .robust = robust};
  for (std::uint32_t index = 0; constants != nullptr && index < constants->mapEntryCount; ++index) {
    const VkSpecializationMapEntry& each = constants->pMapEntries[index];
    std::memcpy(&facts.constants[each.constantID],
                static_cast<const std::byte*>(constants->pData) + each.offset,
                std::min(each.size, sizeof(std::uint64_t)));
  }
  if (const auto* required = find_in_chain<VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
          chain, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO))
    facts.subgroup_size = required->requiredSubgroupSize;
  return facts;
}

bool is_robust(const Driver& driver, const VkComputePipelineCreateInfo& info) {
  for (const void* chain : {info.stage.pNext, info.pNext}) {
    const auto* own = find_in_chain<VkPipelineRobustnessCreateInfoEXT>(
        chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (own != nullptr &&
        own->storageBuffers != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT)
      return own->storageBuffers != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
  }
  return driver.is_robust;
}

/// A stage may hold its code itself, or only name code that the driver has cached.
ShaderModule module_in(Device& device, const VkPipelineShaderStageCreateInfo& stage) {
  std::shared_ptr<const ShaderModule> module = device.modules.find(stage.module);
  if (const auto* given = find_in_chain<VkShaderModuleCreateInfo>(
          stage.pNext, VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO);
      given != nullptr && !module)
    module = module_of(device, given->pCode, given->codeSize);
  ShaderModule found = module ? *module : ShaderModule{};
  if (const auto* cached = find_in_chain<VkPipelineShaderStageModuleIdentifierCreateInfoEXT>(
          stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_MODULE_IDENTIFIER_CREATE_INFO_EXT);
      cached != nullptr && !module)
    found.code = hash_of(std::as_bytes(std::span(cached->pIdentifier, cached->identifierSize)));
  if (const auto* named = find_in_chain<VkDebugUtilsObjectNameInfoEXT>(
          stage.pNext, VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
      named != nullptr && named->pObjectName != nullptr)
    found.name = named->pObjectName;
  return found;
}

VkResult create_shader_module(VkDevice handle, const VkShaderModuleCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkShaderModule* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateShaderModule(handle, info, allocator, made);
  if (result == VK_SUCCESS)
    device.modules.add(*made, module_of(device, info->pCode, info->codeSize));
  return result;
}

VkResult create_compute_pipelines(VkDevice handle, VkPipelineCache cache, std::uint32_t count,
                                  const VkComputePipelineCreateInfo* infos,
                                  const VkAllocationCallbacks* allocator, VkPipeline* made) {
  Device& device = device_of(handle);
  const VkResult result =
      device.vk.vkCreateComputePipelines(handle, cache, count, infos, allocator, made);
  for (std::uint32_t index = 0; index < count; ++index) {
    const VkPipelineShaderStageCreateInfo& stage = infos[index].stage;
    if (made[index] != VK_NULL_HANDLE)
      device.pipelines.add(
          made[index],
          std::make_shared<Pipeline>(module_in(device, stage),
                                     facts_of(stage.pName, stage.pSpecializationInfo, stage.pNext,
                                              is_robust(device.driver, infos[index]))));
  }
  return result;
}

#ifdef VK_EXT_shader_object
VkResult create_shaders(VkDevice handle, std::uint32_t count, const VkShaderCreateInfoEXT* infos,
                        const VkAllocationCallbacks* allocator, VkShaderEXT* made) {
  Device& device = device_of(handle);
  const VkResult result = device.vk.vkCreateShadersEXT(handle, count, infos, allocator, made);
  for (std::uint32_t index = 0; index < count; ++index) {
    const VkShaderCreateInfoEXT& info = infos[index];
    if (made[index] == VK_NULL_HANDLE || info.stage != VK_SHADER_STAGE_COMPUTE_BIT) continue;
    const std::shared_ptr<ShaderModule> module = info.codeType == VK_SHADER_CODE_TYPE_SPIRV_EXT
                                                     ? module_of(device, info.pCode, info.codeSize)
                                                     : nullptr;
    const std::span binary(static_cast<const std::byte*>(info.pCode), info.codeSize);
    device.shaders.add(made[index], std::make_shared<Pipeline>(
                                        module ? *module : ShaderModule{nullptr, hash_of(binary)},
                                        facts_of(info.pName, info.pSpecializationInfo, info.pNext,
                                                 device.driver.is_robust)));
  }
  return result;
}
#endif

VkResult set_object_name(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT* info) {
  Device& device = device_of(handle);
  const char* name = info->pObjectName != nullptr ? info->pObjectName : "";
  std::shared_ptr<Pipeline> pipeline;
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE)
    pipeline = device.pipelines.find(std::bit_cast<VkPipeline>(info->objectHandle));
#ifdef VK_EXT_shader_object
  if (info->objectType == VK_OBJECT_TYPE_SHADER_EXT)
    pipeline = device.shaders.find(std::bit_cast<VkShaderEXT>(info->objectHandle));
#endif
  if (pipeline) pipeline->rename(name);
  if (const auto module = device.modules.find(std::bit_cast<VkShaderModule>(info->objectHandle));
      module && info->objectType == VK_OBJECT_TYPE_SHADER_MODULE)
    module->name = name;
  const auto next = device.vk.vkSetDebugUtilsObjectNameEXT;
  return next != nullptr ? next(handle, info) : VK_SUCCESS;
}

}  // namespace

Pipeline::Pipeline(const ShaderModule& module, KernelFacts facts)
    : words_(module.words), facts_(std::move(facts)) {
  facts_.code = module.code;
  facts_.name = module.name;
}

void Pipeline::rename(const char* name) {
  const std::scoped_lock lock(mutex_);
  facts_.name = name;
  facts_.id = 0;
}

Hash Pipeline::announce() {
  const std::scoped_lock lock(mutex_);
  if (facts_.id != 0) return facts_.id;
  const std::string bytes = to_bytes(facts_);
  facts_.id = hash_of(std::as_bytes(std::span(bytes)));
  KernelFacts whole = facts_;
  if (words_) whole.words = *words_;
  tell(std::move(whole));
  return facts_.id;
}

Usage& Pipeline::usage(const Grid& grid, const std::string& label) {
  const std::scoped_lock lock(mutex_);
  const std::pair key(grid, facts_.name.empty() ? without_count(label) : "");
  return usages_.size() < most_rows_of_a_kernel || usages_.contains(key) ? usages_[key]
                                                                         : further_usage_;
}

Hooks pipeline_hooks() {
  return {
      VKBENCH_HOOK(vkCreateShaderModule, create_shader_module),
      VKBENCH_HOOK(vkCreateComputePipelines, create_compute_pipelines),
      VKBENCH_HOOK(vkSetDebugUtilsObjectNameEXT, set_object_name),
      VKBENCH_FORGETTING_HOOK(vkDestroyShaderModule, modules),
      VKBENCH_FORGETTING_HOOK(vkDestroyPipeline, pipelines),
#ifdef VK_EXT_shader_object
      VKBENCH_HOOK(vkCreateShadersEXT, create_shaders),
      VKBENCH_FORGETTING_HOOK(vkDestroyShaderEXT, shaders),
#endif
  };
}

}  // namespace vkbench::profile::layer
