#include "spirv/needs.hpp"

#include <fmt/format.h>
#include <spirv.h>

#include <array>
#include <map>
#include <spirv-tools/libspirv.hpp>

#include "vkbench/error.hpp"

namespace vkbench::spirv {
namespace {

constexpr std::size_t header_words = 5;

/// Far past any device's limit, and small enough for products not to wrap.
std::uint64_t capped(std::uint64_t value) { return std::min<std::uint64_t>(value, UINT32_MAX); }

/// Reads what SPIRV-Cross's C interface does not offer, an instruction at a time.
class NeedsReader {
 public:
  explicit NeedsReader(std::string entry) : entry_(std::move(entry)) {}

  void read(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto text = [&](std::size_t at) { return reinterpret_cast<const char*>(&operands[at]); };
    switch (opcode) {
      case SpvOpCapability: needs_.capabilities.push_back(operands[0]); break;
      case SpvOpExtension: needs_.extensions.emplace_back(text(0)); break;
      case SpvOpEntryPoint:
        if (operands[0] == SpvExecutionModelGLCompute && text(2) == entry_) function_ = operands[1];
        break;
      case SpvOpExecutionMode:
      case SpvOpExecutionModeId: read_mode(operands); break;
      case SpvOpDecorate:
        if (operands[1] == SpvDecorationBuiltIn && operands[2] == SpvBuiltInWorkgroupSize)
          size_constant_ = operands[0];
        break;
      case SpvOpLoopMerge: needs_.loops = true; break;
      case SpvOpConstant: constants_[operands[1]] = operands[2]; break;
      case SpvOpConstantComposite:
      case SpvOpSpecConstantComposite:
        if (operands[1] == size_constant_) side_ids_ = operands.subspan(2);
        break;
      case SpvOpVariable:
        if (operands[2] != SpvStorageClassWorkgroup) break;
        needs_.shared_bytes += bytes_of(operands[0]);
        if (operands.size() > 3) need("shaderZeroInitializeWorkgroupMemory");
        break;
      default: read_type(opcode, operands);
    }
    if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap &&
        types_[operands[0]].extended)
      need("shaderSubgroupExtendedTypes");
  }

  Needs finish() {
    for (std::size_t axis = 0; axis < side_ids_.size(); ++axis)
      needs_.workgroup.at(axis) = known(constant(side_ids_[axis]), "its workgroup");
    return needs_;
  }

 private:
  struct Type {
    std::optional<std::uint64_t> bytes;  ///< Without padding
    bool extended = false;               ///< In the sense of shaderSubgroupExtendedTypes
  };

  void read_mode(std::span<const std::uint32_t> operands) {
    if (operands[1] == SpvExecutionModeLocalSizeId) need("maintenance4");
    if (operands[0] != function_) return;
    if (operands[1] == SpvExecutionModeLocalSizeId) side_ids_ = operands.subspan(2);
    if (operands[1] == SpvExecutionModeLocalSize)
      needs_.workgroup = {operands[2], operands[3], operands[4]};
  }

  void read_type(std::uint32_t opcode, std::span<const std::uint32_t> operands) {
    const auto repeat = [&](std::optional<std::uint64_t> count) {
      const Type& element = types_[operands[1]];
      if (element.bytes && count)
        types_[operands[0]] = {capped(*element.bytes * *count), element.extended};
    };
    switch (opcode) {
      case SpvOpTypeBool: types_[operands[0]] = {4}; break;
      case SpvOpTypeInt: types_[operands[0]] = {operands[1] / 8, operands[1] != 32}; break;
      case SpvOpTypeFloat: types_[operands[0]] = {operands[1] / 8, operands[1] == 16}; break;
      case SpvOpTypeVector:
      case SpvOpTypeMatrix: repeat(operands[2]); break;
      case SpvOpTypeArray: repeat(constant(operands[2])); break;
      case SpvOpTypePointer: types_[operands[0]] = types_[operands[2]]; break;
      case SpvOpTypeStruct: {
        std::uint64_t sum = 0;
        for (const std::uint32_t member : operands.subspan(1)) {
          if (!types_[member].bytes) return;
          sum += *types_[member].bytes;
        }
        types_[operands[0]] = {capped(sum)};
        break;
      }
      default: break;
    }
  }

  std::optional<std::uint64_t> constant(std::uint32_t id) const {
    return constants_.contains(id) ? std::optional(constants_.at(id)) : std::nullopt;
  }
  std::uint64_t bytes_of(std::uint32_t type) { return known(types_[type].bytes, "a shared array"); }
  static std::uint64_t known(std::optional<std::uint64_t> size, std::string_view what) {
    if (size) return *size;
    throw UsageError(
        fmt::format("the size of {} cannot be worked out; use a simpler expression", what));
  }
  void need(const char* feature) { needs_.features.emplace_back(feature); }

  std::string entry_;
  std::uint32_t function_ = 0;
  std::uint32_t size_constant_ = 0;
  std::span<const std::uint32_t> side_ids_;
  std::map<std::uint32_t, std::uint64_t> constants_;
  std::map<std::uint32_t, Type> types_;
  Needs needs_;
};

// In these tables, "" is something that every Vulkan 1.1 device has.
const std::map<std::uint32_t, std::string_view> capability_features{
    {SpvCapabilityMatrix, ""},
    {SpvCapabilityShader, ""},
    {SpvCapabilityDeviceGroup, ""},
    {SpvCapabilityFloat16, "shaderFloat16"},
    {SpvCapabilityFloat64, "shaderFloat64"},
    {SpvCapabilityInt8, "shaderInt8"},
    {SpvCapabilityInt16, "shaderInt16"},
    {SpvCapabilityInt64, "shaderInt64"},
    {SpvCapabilityInt64Atomics, "shaderBufferInt64Atomics"},
    {SpvCapabilityStorageBuffer8BitAccess, "storageBuffer8BitAccess"},
    {SpvCapabilityUniformAndStorageBuffer8BitAccess, "uniformAndStorageBuffer8BitAccess"},
    {SpvCapabilityStoragePushConstant8, "storagePushConstant8"},
    {SpvCapabilityStorageBuffer16BitAccess, "storageBuffer16BitAccess"},
    {SpvCapabilityUniformAndStorageBuffer16BitAccess, "uniformAndStorageBuffer16BitAccess"},
    {SpvCapabilityStoragePushConstant16, "storagePushConstant16"},
    {SpvCapabilityVariablePointersStorageBuffer, "variablePointersStorageBuffer"},
    {SpvCapabilityVariablePointers, "variablePointers"},
    {SpvCapabilityVulkanMemoryModel, "vulkanMemoryModel"},
    {SpvCapabilityVulkanMemoryModelDeviceScope, "vulkanMemoryModelDeviceScope"},
    {SpvCapabilityCooperativeMatrixNV, "cooperativeMatrix"},
    {SpvCapabilityRoundingModeRTE, "shaderRoundingModeRTEFloat32"},
    {SpvCapabilityDotProductKHR, "shaderIntegerDotProduct"},
    {SpvCapabilityDotProductInputAllKHR, "shaderIntegerDotProduct"},
    {SpvCapabilityDotProductInput4x8BitKHR, "shaderIntegerDotProduct"},
    {SpvCapabilityDotProductInput4x8BitPackedKHR, "shaderIntegerDotProduct"},
};

const std::map<std::uint32_t, std::string_view> capability_operations{
    {SpvCapabilityGroupNonUniform, "basic"},
    {SpvCapabilityGroupNonUniformVote, "vote"},
    {SpvCapabilityGroupNonUniformArithmetic, "arithmetic"},
    {SpvCapabilityGroupNonUniformBallot, "ballot"},
    {SpvCapabilityGroupNonUniformShuffle, "shuffle"},
    {SpvCapabilityGroupNonUniformShuffleRelative, "shuffle-relative"},
    {SpvCapabilityGroupNonUniformClustered, "clustered"},
    {SpvCapabilityGroupNonUniformQuad, "quad"},
};

/// Those that come with a capability, which is checked in their place.
constexpr std::array<std::string_view, 9> plain_extensions{"SPV_KHR_storage_buffer_storage_class",
                                                           "SPV_KHR_8bit_storage",
                                                           "SPV_KHR_16bit_storage",
                                                           "SPV_KHR_variable_pointers",
                                                           "SPV_KHR_device_group",
                                                           "SPV_KHR_vulkan_memory_model",
                                                           "SPV_KHR_float_controls",
                                                           "SPV_KHR_integer_dot_product",
                                                           "SPV_NV_cooperative_matrix"};

std::string capability_name(std::uint32_t capability) {
  const Words module{SpvMagicNumber, 0x10000, 0, 1, 0, 2 << SpvWordCountShift | SpvOpCapability,
                     capability};
  std::string line;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(module, &line, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const std::size_t start = line.find(' ') + 1;
  return line.substr(start, line.find('\n') - start);
}

std::string unmet_feature(std::string_view feature, const DeviceInfo& device) {
  if (feature.empty() || device.has(feature)) return {};
  return fmt::format("needs the feature {}, which this device lacks", feature);
}

std::string unmet_capability(std::uint32_t capability, const DeviceInfo& device) {
  if (capability_features.contains(capability))
    return unmet_feature(capability_features.at(capability), device);
  if (!capability_operations.contains(capability))
    return fmt::format("needs the SPIR-V capability {}, which vkbench does not enable",
                       capability_name(capability));
  const std::string_view operation = capability_operations.at(capability);
  if (device.has_subgroup(operation)) return {};
  return fmt::format("needs subgroup {} operations, which this device lacks", operation);
}

std::uint32_t vulkan_minor_version(const DeviceInfo& device) {
  return static_cast<std::uint32_t>(std::stoul(device.api_version.substr(2)));
}

std::string unmet_extension(std::string_view extension, const DeviceInfo& device) {
  if (std::ranges::count(plain_extensions, extension) > 0) return {};
  if (extension == "SPV_KHR_non_semantic_info")
    return vulkan_minor_version(device) >= 3
               ? ""
               : "has debug information that needs Vulkan 1.3, which this device lacks";
  return fmt::format("needs the extension {}, which vkbench does not enable", extension);
}

std::string unmet_limit(const Needs& needs, const Limits& limits) {
  const auto over = [](std::uint64_t needed, std::string_view what, std::uint64_t limit) {
    return fmt::format("needs {} {}, and this device allows {}", needed, what, limit);
  };
  std::uint64_t invocations = 1;
  for (const std::uint64_t side : needs.workgroup) invocations = capped(invocations * side);
  if (invocations > limits.workgroup_invocations)
    return over(invocations, "invocations in a workgroup", limits.workgroup_invocations);
  for (std::size_t axis = 0; axis < needs.workgroup.size(); ++axis)
    if (needs.workgroup[axis] > limits.workgroup_size[axis])
      return over(needs.workgroup[axis], fmt::format("invocations along {}", "xyz"[axis]),
                  limits.workgroup_size[axis]);
  if (needs.shared_bytes > limits.shared_memory_bytes)
    return over(needs.shared_bytes, "bytes of shared memory", limits.shared_memory_bytes);
  return {};
}

}  // namespace

Needs find_needs(const Words& words, const std::string& entry) {
  NeedsReader reader(entry);
  for (auto rest = std::span(words).subspan(header_words); !rest.empty();) {
    const std::size_t length = rest[0] >> SpvWordCountShift;
    reader.read(rest[0] & SpvOpCodeMask, rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
  Needs needs = reader.finish();
  needs.spirv_minor_version = words[1] >> 8 & 0xff;
  if (std::ranges::count(needs.workgroup, 0) > 0)
    throw UsageError("a side of its workgroup is 0; each must be 1 or more");
  return needs;
}

std::string unmet_need(const Needs& needs, const DeviceInfo& device) {
  const std::uint32_t vulkan = vulkan_minor_version(device);
  const std::uint32_t newest = vulkan >= 3 ? 6 : vulkan == 2 ? 5 : 3;
  if (needs.spirv_minor_version > newest)
    return fmt::format(
        "is SPIR-V 1.{}, and this device takes up to 1.{}; compile it with --target-env vulkan1.{}",
        needs.spirv_minor_version, newest, vulkan);

  for (const std::uint32_t capability : needs.capabilities)
    if (std::string unmet = unmet_capability(capability, device); !unmet.empty()) return unmet;
  for (const std::string& extension : needs.extensions)
    if (std::string unmet = unmet_extension(extension, device); !unmet.empty()) return unmet;
  for (const std::string& feature : needs.features)
    if (std::string unmet = unmet_feature(feature, device); !unmet.empty()) return unmet;
  return unmet_limit(needs, device.limits);
}

}  // namespace vkbench::spirv
