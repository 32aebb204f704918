#include "program/features.hpp"

#include <fmt/core.h>
#include <spirv.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <variant>
#include <vector>

namespace vkbench::program {
namespace {

using spirv::Usage;
using Demand = std::variant<std::uint32_t, Usage>;  ///< The number is a capability

struct FeatureRow {
  std::string_view name;
  std::vector<Demand> demands;
};

Demand demand_of(SpvCapability capability) { return static_cast<std::uint32_t>(capability); }
Demand demand_of(Usage usage) { return usage; }
template <class... Demands>
FeatureRow make_row(std::string_view name, std::string_view /*extension*/, Demands... demands) {
  return {name, {demand_of(demands)...}};
}

const std::vector<FeatureRow>& feature_rows() {
#define VKBENCH_ROW(name, structure, ...) make_row(#name, __VA_ARGS__),
  static const std::vector<FeatureRow> rows{VKBENCH_FEATURES(VKBENCH_ROW)};
#undef VKBENCH_ROW
  return rows;
}

constexpr std::array<std::uint32_t, 3> universal_capabilities{
    SpvCapabilityMatrix, SpvCapabilityShader, SpvCapabilityDeviceGroup};

const std::map<std::uint32_t, std::string_view> subgroup_operations{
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

std::uint32_t vulkan_minor_version(const DeviceInfo& device) {
  return static_cast<std::uint32_t>(std::stoul(device.api_version.substr(2)));
}

Shortfall never_enabled(std::string_view what) {
  return {fmt::format("needs {}, which vkbench does not enable", what)};
}

/// Null if vkbench enables no feature that meets it.
const FeatureRow* row_for(Demand demand) {
  for (const FeatureRow& row : feature_rows())
    if (std::ranges::count(row.demands, demand) > 0) return &row;
  return nullptr;
}

std::optional<Shortfall> check_feature(const FeatureRow& row, const DeviceInfo& device) {
  if (device.has(row.name)) return std::nullopt;
  return Shortfall{fmt::format("needs the feature {}, which this device lacks", row.name),
                   fmt::format("this device lacks {}", row.name)};
}

std::optional<Shortfall> check_capability(std::uint32_t capability, const DeviceInfo& device) {
  if (std::ranges::count(universal_capabilities, capability) > 0) return std::nullopt;
  if (const FeatureRow* row = row_for(capability)) return check_feature(*row, device);
  if (!subgroup_operations.contains(capability))
    return never_enabled("the SPIR-V capability " + spirv::capability_name(capability));
  const std::string_view operation = subgroup_operations.at(capability);
  if (device.has_subgroup(operation)) return std::nullopt;
  return Shortfall{fmt::format("needs subgroup {} operations, which this device lacks", operation),
                   fmt::format("this device has no subgroup {}", operation)};
}

std::optional<Shortfall> check_extension(const std::string& extension, const DeviceInfo& device) {
  if (std::ranges::count(plain_extensions, extension) > 0) return std::nullopt;
  if (extension != "SPV_KHR_non_semantic_info") return never_enabled("the extension " + extension);
  if (vulkan_minor_version(device) >= 3) return std::nullopt;
  return Shortfall{"has debug information that needs Vulkan 1.3, which this device lacks"};
}

std::optional<Shortfall> check_usage(Usage usage, const DeviceInfo& device) {
  if (usage == Usage::initialised_shared_memory)
    return never_enabled("the feature shaderZeroInitializeWorkgroupMemory");
  return check_feature(*row_for(usage), device);
}

}  // namespace

bool has(const DeviceInfo& device, Feature feature) {
  return device.has(feature_rows().at(static_cast<std::size_t>(feature)).name);
}

std::optional<Shortfall> find_missing_feature(const spirv::Needs& needs, const DeviceInfo& device) {
  const std::uint32_t vulkan = vulkan_minor_version(device);
  const std::uint32_t newest = vulkan >= 3 ? 6 : vulkan == 2 ? 5 : 3;
  if (needs.spirv_minor_version > newest)
    return Shortfall{fmt::format(
        "is SPIR-V 1.{}, and this device takes up to 1.{}; compile it with --target-env vulkan1.{}",
        needs.spirv_minor_version, newest, vulkan)};

  // Compilers list capabilities after those that they rest on, so the last is the most telling.
  for (const std::uint32_t capability : needs.capabilities | std::views::reverse)
    if (auto missing = check_capability(capability, device)) return missing;
  for (const std::string& extension : needs.extensions)
    if (auto missing = check_extension(extension, device)) return missing;
  for (const Usage usage : needs.usages)
    if (auto missing = check_usage(usage, device)) return missing;
  return std::nullopt;
}

}  // namespace vkbench::program

bool vkbench::has_features_for(const DeviceInfo& device, const Shader& shader) {
  return !program::find_missing_feature(
      shader.needs != nullptr ? *shader.needs : spirv::find_needs(shader.spirv, shader.entry),
      device);
}
