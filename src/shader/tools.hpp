#pragma once

#include <map>
#include <string>

#include "shader/words.hpp"

// What vkbench has SPIRV-Tools do. Failures are UsageErrors, which do not name the file.
namespace vkbench::shader {

/// Such as "SPIRV-Tools v2023.1".
std::string tools_version();
/// As the SPIR-V specification spells it; empty if the tools do not know it.
std::string capability_name(std::uint32_t capability);

/// The module if it is valid for Vulkan, less any information for debuggers and engines that a
/// driver or a validator might stumble on.
Words checked(Words words);
/// Empty if the module is valid.
std::string validation_error(const Words& words, bool scalar_layout = true);

/// Compiled HLSL passes resources around in ways that Vulkan forbids. This rewrites those.
Words legalised(const Words& words);
/// The words of each value, by constant id.
Words with_constant_defaults(const Words& words, const std::map<std::uint32_t, Words>& values);
/// With specialisation constants made ordinary ones.
Words with_constants_settled(const Words& words);
Words without_dead_variables(const Words& words);

}  // namespace vkbench::shader
