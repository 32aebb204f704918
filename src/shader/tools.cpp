#include "shader/tools.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "base/newer_tools.hpp"
#include "shader/alignment.hpp"
#include "vkbench/error.hpp"

namespace vkbench::shader {
namespace {

constexpr auto too_little_alignment = "VUID-StandaloneSpirv-PhysicalStorageBuffer64-06314";

/// The oldest Vulkan that takes a module of this version.
spv_target_env environment_for(const Words& words) {
  const std::uint32_t version = words.size() > 1 ? words[1] : 0;
  if (version <= 0x10300) return SPV_ENV_VULKAN_1_1;
  return version <= 0x10500 ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

spvtools::MessageConsumer keep_first_error(std::string& error) {
  return [&error](spv_message_level_t level, const char* /*source*/,
                  const spv_position_t& /*position*/, const char* message) {
    if (level <= SPV_MSG_ERROR && error.empty()) error = message;
  };
}

Words transformed(const Words& words, std::string_view failure,
                  const std::function<void(spvtools::Optimizer&)>& add_passes) {
  std::string error;
  spvtools::Optimizer optimizer(environment_for(words));
  optimizer.SetMessageConsumer(keep_first_error(error));
  add_passes(optimizer);
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  Words result;
  if (!optimizer.Run(words.data(), words.size(), &result, options))
    throw UsageError(fmt::format("{}: {}", failure, error));
  return result;
}

std::vector<std::string_view> extensions_of(const Words& words) {
  std::vector<std::string_view> extensions;
  for_each_instruction(words, [&](std::uint32_t opcode, Operands operands) {
    if (opcode == SpvOpExtension) extensions.push_back(text_of(operands));
  });
  return extensions;
}

/// Strips debug information, except names. SPIRV-Tools has a pass for this, but cannot read a
/// module whose debug information is newer than itself.
Words without_debug_information(const Words& words) {
  std::set<std::uint32_t> debug_sets;
  const auto is_debug = [&](std::uint32_t opcode, Operands operands) {
    switch (opcode) {
      case SpvOpSource:
      case SpvOpSourceContinued:
      case SpvOpSourceExtension:
      case SpvOpModuleProcessed:
      case SpvOpLine:
      case SpvOpNoLine: return true;
      case SpvOpExtension:
        return text_of(operands) == "SPV_KHR_non_semantic_info" ||
               text_of(operands) == "SPV_KHR_relaxed_extended_instruction";
      case SpvOpExtInstImport:
        return !operands.empty() && text_of(operands.subspan(1)).starts_with("NonSemantic.") &&
               debug_sets.insert(operands[0]).second;
      case SpvOpExtInst:
      case newer::op_forward_ext_inst:
        return operands.size() > 2 && debug_sets.contains(operands[2]);
      default: return false;
    }
  };
  return without_instructions(words, is_debug);
}

[[noreturn]] void refuse_module(const Words& words, const std::string& error) {
  constexpr std::uint32_t newest_version = 0x10600;
  bool is_newer = words.size() > 1 && words[1] > newest_version && words[1] < 0x20000;
  for_each_instruction(words, [&](std::uint32_t opcode, Operands operands) {
    is_newer |=
        opcode == SpvOpCapability && !operands.empty() && capability_name(operands[0]).empty();
  });
  const std::vector<std::string_view> extensions = extensions_of(words);
  if (is_newer)
    throw UsageError(fmt::format(
        "vkbench was built with {}, which is too old to check this SPIR-V{}; {}", tools_version(),
        extensions.empty() ? "" : fmt::format(" (it uses {})", fmt::join(extensions, ", ")),
        newer_tools_remedy));
  // That is how the tools speak of a number that they do not know.
  const bool may_be_newer = !extensions.empty() && error.starts_with("Invalid ");
  throw UsageError(fmt::format(
      "it is not valid SPIR-V for Vulkan: {}{}", error,
      may_be_newer ? fmt::format("\nIf a newer compiler made it, {} may be too old for it; {}",
                                 tools_version(), newer_tools_remedy)
      : error.find("SPIR-V 1.") != std::string::npos
          ? "\nA later target may allow that, such as target = \"vulkan1.2\""
          : ""));
}

}  // namespace

std::string tools_version() { return fmt::format("SPIRV-Tools {}", spvSoftwareVersionString()); }

std::string capability_name(std::uint32_t capability) {
  const Words module{SpvMagicNumber, 0x10000, 0, 1, 0, 2 << SpvWordCountShift | SpvOpCapability,
                     capability};
  std::string line;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(module, &line, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const std::size_t start = line.find(' ') + 1;
  return line.substr(start, line.find('\n') - start);
}

std::string opcode_name(std::uint32_t opcode) {
  return fmt::format("Op{}", spvOpcodeString(opcode));
}

std::string validation_error(const Words& words, ScalarLayouts allowed) {
  std::string error;
  spvtools::SpirvTools tools(environment_for(words));
  tools.SetMessageConsumer(keep_first_error(error));
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(allowed.in_buffers);
  options.SetWorkgroupScalarBlockLayout(allowed.in_shared_memory);
  options.SetAllowLocalSizeId(true);
  if (tools.Validate(words.data(), words.size(), options)) return {};
  return error.empty() ? "the validator gave no reason" : error;
}

Words checked(Words words) {
  const auto error_once_aligned = [&] {
    std::string error = validation_error(words);
    if (error.find(too_little_alignment) == std::string::npos) return error;
    words = with_scalars_aligned(words);
    return validation_error(words);
  };
  std::string error = error_once_aligned();
  if (!error.empty() && words.size() > header_words) {
    words = without_debug_information(words);
    error = error_once_aligned();
  }
  if (!error.empty()) refuse_module(words, error);
  // DXC's and Slang's notes for reflection would each need an extension of the device.
  const auto is_for_reflection = [](std::string_view name) {
    return name.starts_with("SPV_GOOGLE_");
  };
  if (std::ranges::none_of(extensions_of(words), is_for_reflection)) return words;
  return transformed(words, "its notes for reflection cannot be removed", [](auto& optimizer) {
    optimizer.RegisterPass(spvtools::CreateStripNonSemanticInfoPass());
  });
}

Words legalised(const Words& words) {
  return transformed(words, "it cannot be made legal for Vulkan",
                     [](auto& optimizer) { optimizer.RegisterLegalizationPasses(); });
}

Words with_calls_inlined(const Words& words) {
  return transformed(words, "its calls cannot be inlined", [](auto& optimizer) {
    optimizer.RegisterPass(spvtools::CreateInlineExhaustivePass());
    optimizer.RegisterPass(spvtools::CreateLocalSingleStoreElimPass());
  });
}

Words with_constant_defaults(const Words& words, const std::map<std::uint32_t, Words>& values) {
  return transformed(words, "its constants cannot be set", [&](auto& optimizer) {
    optimizer.RegisterPass(spvtools::CreateSetSpecConstantDefaultValuePass(
        std::unordered_map<std::uint32_t, Words>(values.begin(), values.end())));
  });
}

Words with_constants_settled(const Words& words) {
  return transformed(words, "its constants cannot be set", [](auto& optimizer) {
    optimizer.RegisterPass(spvtools::CreateFreezeSpecConstantValuePass())
        .RegisterPass(spvtools::CreateFoldSpecConstantOpAndCompositePass());
  });
}

Words without_dead_variables(const Words& words) {
  return transformed(words, "its unused variables cannot be found", [](auto& optimizer) {
    optimizer.RegisterPass(spvtools::CreateDeadVariableEliminationPass());
  });
}

}  // namespace vkbench::shader
