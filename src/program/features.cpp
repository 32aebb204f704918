#include "program/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <variant>
#include <vector>

#include "base/newer_tools.hpp"
#include "program/abilities.hpp"
#include "shader/module.hpp"
#include "shader/tools.hpp"

namespace vkbench::program {
namespace {

using shader::RealAtomic;
using shader::Usage;
/// A number is a SPIR-V capability, and a text an extension.
using Demand =
    std::variant<std::uint32_t, std::string_view, Usage, RealAtomic, shader::FloatControl>;

struct FeatureRow {
  std::string_view name;
  std::string_view extension;
  std::vector<Demand> demands;
};

Demand demand_of(SpvCapability capability) { return static_cast<std::uint32_t>(capability); }
Demand demand_of(Demand demand) { return demand; }
Demand atomic(RealAtomic::Place place, std::uint32_t bits, RealAtomic::Operation operation) {
  return RealAtomic{place, bits, operation};
}
Demand control(SpvExecutionMode mode, std::uint32_t bits) {
  return shader::FloatControl{mode, bits};
}
template <class... Demands>
FeatureRow make_row(std::string_view name, std::string_view extension, Demands... demands) {
  return {name, extension, {demand_of(demands)...}};
}

const std::vector<FeatureRow>& feature_rows() {
  namespace newer = shader::newer;
  using enum RealAtomic::Place;
  using enum RealAtomic::Operation;
#define VKBENCH_ROW(name, structure, ...) make_row(#name, __VA_ARGS__),
#define VKBENCH_EXTENSION_ROW(name, ...) make_row(name, name, __VA_ARGS__),
  static const std::vector<FeatureRow> rows{VKBENCH_FEATURES(VKBENCH_ROW) VKBENCH_NEWER_FEATURES(
      VKBENCH_ROW) VKBENCH_EXTENSIONS(VKBENCH_EXTENSION_ROW)};
#undef VKBENCH_EXTENSION_ROW
#undef VKBENCH_ROW
  return rows;
}

/// Capabilities that take no feature from the given minor version of Vulkan on. Those for atomics,
/// for float controls and for images with no format are checked use by use.
const std::map<std::uint32_t, std::uint32_t> core_capabilities{
    {SpvCapabilityMatrix, 1},
    {SpvCapabilityShader, 1},
    {SpvCapabilityDeviceGroup, 1},
    {SpvCapabilitySampled1D, 1},
    {SpvCapabilityImage1D, 1},
    {SpvCapabilitySampledBuffer, 1},
    {SpvCapabilityImageBuffer, 1},
    {SpvCapabilityImageQuery, 1},
    {SpvCapabilityStorageImageExtendedFormats, 1},
    {SpvCapabilityDerivativeControl, 1},
    {SpvCapabilityDenormPreserve, 1},
    {SpvCapabilityDenormFlushToZero, 1},
    {SpvCapabilitySignedZeroInfNanPreserve, 1},
    {SpvCapabilityRoundingModeRTE, 1},
    {SpvCapabilityRoundingModeRTZ, 1},
    {SpvCapabilityInt64Atomics, 1},
    {SpvCapabilityAtomicFloat16AddEXT, 1},
    {SpvCapabilityAtomicFloat32AddEXT, 1},
    {SpvCapabilityAtomicFloat64AddEXT, 1},
    {SpvCapabilityAtomicFloat16MinMaxEXT, 1},
    {SpvCapabilityAtomicFloat32MinMaxEXT, 1},
    {SpvCapabilityAtomicFloat64MinMaxEXT, 1},
    {SpvCapabilityShaderNonUniform, 2},
    {SpvCapabilityStorageImageReadWithoutFormat, 3},
    {SpvCapabilityStorageImageWriteWithoutFormat, 3},
};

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

/// SPIR-V extensions that come with a capability, which is checked in their place.
// clang-format off
const std::set<std::string_view> plain_extensions{
    "SPV_AMD_shader_image_load_store_lod", "SPV_AMD_texture_gather_bias_lod",
    "SPV_ARM_core_builtins", "SPV_EXT_descriptor_indexing", "SPV_EXT_float8",
    "SPV_EXT_long_vector", "SPV_EXT_physical_storage_buffer", "SPV_EXT_replicated_composites",
    "SPV_EXT_shader_64bit_indexing", "SPV_EXT_shader_atomic_float16_add",
    "SPV_EXT_shader_atomic_float_add", "SPV_EXT_shader_atomic_float_min_max",
    "SPV_INTEL_shader_integer_functions2", "SPV_KHR_16bit_storage", "SPV_KHR_8bit_storage",
    "SPV_KHR_bfloat16", "SPV_KHR_compute_shader_derivatives", "SPV_KHR_cooperative_matrix",
    "SPV_KHR_device_group", "SPV_KHR_expect_assume", "SPV_KHR_float_controls",
    "SPV_KHR_float_controls2", "SPV_KHR_fma", "SPV_KHR_integer_dot_product",
    "SPV_KHR_physical_storage_buffer", "SPV_KHR_quad_control", "SPV_KHR_shader_ballot",
    "SPV_KHR_shader_clock", "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_subgroup_rotate",
    "SPV_KHR_subgroup_vote", "SPV_KHR_variable_pointers", "SPV_KHR_vulkan_memory_model",
    "SPV_KHR_workgroup_memory_explicit_layout", "SPV_NV_cooperative_matrix",
    "SPV_NV_cooperative_matrix2", "SPV_NV_cooperative_vector", "SPV_NV_raw_access_chains",
    "SPV_NV_shader_atomic_fp16_vector", "SPV_NV_shader_image_footprint",
    "SPV_NV_shader_sm_builtins", "SPV_NV_shader_subgroup_partitioned", "SPV_NV_tensor_addressing"};
// clang-format on

std::uint32_t vulkan_minor_version(const DeviceInfo& device) {
  return static_cast<std::uint32_t>(std::stoul(device.api_version.substr(2)));
}

Shortfall never_enabled(std::string_view what) {
  return {fmt::format("needs {}, which vkbench does not enable", what)};
}

/// The feature that meets `demand`; null if vkbench enables none.
const FeatureRow* row_for(Demand demand) {
  for (const FeatureRow& row : feature_rows())
    if (std::ranges::count(row.demands, demand) > 0) return &row;
  return nullptr;
}

std::optional<Shortfall> check_feature(const FeatureRow& row, const DeviceInfo& device) {
  if (device.has(row.name)) return std::nullopt;
  if (const Abilities& abilities = abilities_of(device);
      abilities.beyond_headers.contains(row.extension))
    return Shortfall{
        fmt::format("needs {}, which this device has, but vkbench was built with {}, which are too "
                    "old for it; {}",
                    row.extension, abilities.headers_version, newer_tools_remedy)};
  return Shortfall{fmt::format("needs the {} {}, which this device lacks",
                               row.name == row.extension ? "extension" : "feature", row.name),
                   fmt::format("this device lacks {}", row.name)};
}

std::optional<Shortfall> check_capability(std::uint32_t capability, const DeviceInfo& device) {
  const auto core = core_capabilities.find(capability);
  if (core != core_capabilities.end() && vulkan_minor_version(device) >= core->second)
    return std::nullopt;
  if (const FeatureRow* row = row_for(capability)) return check_feature(*row, device);
  if (core != core_capabilities.end())
    return Shortfall{
        fmt::format("needs Vulkan 1.{} for the SPIR-V capability {}, and this device has {}",
                    core->second, shader::capability_name(capability), device.api_version)};
  if (!subgroup_operations.contains(capability))
    return never_enabled("the SPIR-V capability " + shader::capability_name(capability));
  const std::string_view operation = subgroup_operations.at(capability);
  if (device.has_subgroup(operation)) return std::nullopt;
  return Shortfall{fmt::format("needs subgroup {} operations, which this device lacks", operation),
                   fmt::format("this device has no subgroup {}", operation)};
}

std::optional<Shortfall> check_extension(const std::string& extension, const DeviceInfo& device) {
  if (plain_extensions.contains(extension)) return std::nullopt;
  if (const FeatureRow* row = row_for(std::string_view(extension)))
    return check_feature(*row, device);
  if (extension != "SPV_KHR_non_semantic_info") return never_enabled("the extension " + extension);
  if (vulkan_minor_version(device) >= 3) return std::nullopt;
  return Shortfall{"has debug information that needs Vulkan 1.3, which this device lacks"};
}

std::optional<Shortfall> check_atomic(const RealAtomic& operation, const DeviceInfo& device) {
  if (const FeatureRow* row = row_for(operation)) return check_feature(*row, device);
  return never_enabled(fmt::format("atomics on {}-bit texels", operation.bits));
}

std::optional<Shortfall> check_product(const shader::MatrixProduct& product,
                                       const DeviceInfo& device) {
  const std::set<shader::MatrixProduct>& offered = abilities_of(device).matrix_products;
  const auto divides = [&](const shader::MatrixProduct& least) {
    return least.types == product.types && least.invocations == product.invocations &&
           product.m % least.m == 0 && product.n % least.n == 0 && product.k % least.k == 0;
  };
  if (offered.contains(product) ||
      std::ranges::any_of(abilities_of(device).flexible_products, divides))
    return std::nullopt;
  if (product.invocations != 0)
    return Shortfall{fmt::format(
        "multiplies cooperative matrices at MxNxK = {}x{}x{} across a workgroup of {}, which this "
        "device cannot",
        product.m, product.n, product.k, product.invocations)};
  const auto shape = [](const shader::MatrixProduct& each) {
    return fmt::format("{}x{}x{}", each.m, each.n, each.k);
  };
  std::vector<std::string> shapes;
  for (const shader::MatrixProduct& other : offered)
    if (other.types == product.types) shapes.push_back(shape(other));
  return Shortfall{fmt::format(
      "multiplies cooperative matrices of {} into {} at MxNxK = {}, and this device has {}",
      product.types.front().name(), product.types.back().name(), shape(product),
      shapes.empty() ? "none of those types" : fmt::format("only {}", fmt::join(shapes, ", ")))};
}

}  // namespace

bool has(const DeviceInfo& device, Feature feature) {
  return device.has(feature_rows().at(static_cast<std::size_t>(feature)).name);
}

std::optional<Shortfall> find_missing(Feature feature, const DeviceInfo& device) {
  return check_feature(feature_rows().at(static_cast<std::size_t>(feature)), device);
}

std::optional<Shortfall> find_missing_feature(const shader::Needs& needs,
                                              const DeviceInfo& device) {
  const std::uint32_t vulkan = vulkan_minor_version(device);
  const std::uint32_t newest = vulkan >= 3 ? 6 : vulkan == 2 ? 5 : 3;
  if (needs.spirv_minor_version > newest)
    return Shortfall{fmt::format(
        "is SPIR-V 1.{}, and this device takes up to 1.{}; compile it for the target vulkan1.{}",
        needs.spirv_minor_version, newest, vulkan)};

  // Compilers list capabilities after those that they rest on, so the last is the most specific.
  for (const std::uint32_t capability : needs.capabilities | std::views::reverse)
    if (auto missing = check_capability(capability, device)) return missing;
  for (const std::string& extension : needs.extensions)
    if (auto missing = check_extension(extension, device)) return missing;
  for (const Usage usage : needs.usages)
    if (auto missing = check_feature(*row_for(usage), device)) return missing;
  for (const shader::FloatControl& mode : needs.float_controls)
    if (const FeatureRow* row = row_for(mode))
      if (auto missing = check_feature(*row, device)) return missing;
  for (const RealAtomic& operation : needs.real_atomics)
    if (auto missing = check_atomic(operation, device)) return missing;
  for (const shader::MatrixProduct& product : needs.matrix_products)
    if (auto missing = check_product(product, device)) return missing;
  return std::nullopt;
}

}  // namespace vkbench::program

bool vkbench::has_features_for(const DeviceInfo& device, const Shader& shader) {
  return !program::find_missing_feature(
      shader.kernel ? shader.kernel->needs : shader::find_needs(shader.spirv, "main"), device);
}
