#pragma once

#include <map>
#include <string>

#include "shader/words.hpp"

// What vkbench has SPIRV-Tools do. Failures are UsageErrors, which do not name the file.
namespace vkbench::shader {

/// The tools' name and version, such as "SPIRV-Tools v2023.1".
std::string tools_version();
/// A capability's name in the SPIR-V specification; empty if the tools do not know it.
std::string capability_name(std::uint32_t capability);
/// An instruction's name in the SPIR-V specification, such as "OpLoad".
std::string opcode_name(std::uint32_t opcode);

/// The module if it is valid for Vulkan, less any information for debuggers and engines that a
/// driver or a validator might stumble on.
Words checked(Words words);
/// Where a block may be laid out with each scalar aligned only to its own size.
struct ScalarLayouts {
  bool in_buffers = true;
  bool in_shared_memory = true;
};
/// The validator's first error; empty if the module is valid.
std::string validation_error(const Words& words, ScalarLayouts allowed = {});

/// Compiled HLSL passes resources around in ways that Vulkan forbids. This rewrites those.
Words legalised(const Words& words);
/// Sets the defaults of specialisation constants. `values` has each one's words, by constant id.
Words with_constant_defaults(const Words& words, const std::map<std::uint32_t, Words>& values);
/// The module with its specialisation constants made ordinary ones.
Words with_constants_settled(const Words& words);
/// The module with no calls, and with plain local variables replaced by their values.
Words with_calls_inlined(const Words& words);
Words without_dead_variables(const Words& words);

}  // namespace vkbench::shader
