#include "program/abilities.hpp"
#include "program/features.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {
namespace {

using program::Feature;
using program::TexelUse;
using FormatBit = vk::FormatFeatureFlagBits2;

/// A format's features for images, and then for texel buffers.
std::array<vk::FormatFeatureFlags2, 2> format_features(const PhysicalDevice& physical,
                                                       vk::Format format) {
  const vk::raii::PhysicalDevice& handle = physical.handle();
  if (physical.api_version() >= VK_API_VERSION_1_3) {
    const auto all =
        handle.getFormatProperties2<vk::FormatProperties2, vk::FormatProperties3>(format)
            .get<vk::FormatProperties3>();
    return {all.optimalTilingFeatures, all.bufferFeatures};
  }
  // Before Vulkan 1.3, the device's features speak for every format.
  vk::FormatFeatureFlags2 formatless;
  if (has(physical.info(), Feature::shaderStorageImageReadWithoutFormat))
    formatless |= FormatBit::eStorageReadWithoutFormat;
  if (has(physical.info(), Feature::shaderStorageImageWriteWithoutFormat))
    formatless |= FormatBit::eStorageWriteWithoutFormat;
  const auto widened = [&](vk::FormatFeatureFlags flags) {
    return vk::FormatFeatureFlags2(static_cast<VkFormatFeatureFlags>(flags)) | formatless;
  };
  const vk::FormatProperties all = handle.getFormatProperties(format);
  return {widened(all.optimalTilingFeatures), widened(all.bufferFeatures)};
}

program::TexelUses uses_in(vk::FormatFeatureFlags2 features) {
  program::TexelUses uses;
  for (const auto& [bit, use] :
       {std::pair{FormatBit::eSampledImage, TexelUse::sampled},
        {FormatBit::eUniformTexelBuffer, TexelUse::sampled},
        {FormatBit::eSampledImageFilterLinear, TexelUse::filtered},
        {FormatBit::eSampledImageFilterMinmax, TexelUse::reduced},
        {FormatBit::eStorageImage, TexelUse::storage},
        {FormatBit::eStorageTexelBuffer, TexelUse::storage},
        {FormatBit::eStorageReadWithoutFormat, TexelUse::formatless_read},
        {FormatBit::eStorageWriteWithoutFormat, TexelUse::formatless_write}})
    if (features & bit) uses.insert(use);
  return uses;
}

void add_descriptor_abilities(const PhysicalDevice& physical, program::Abilities& abilities) {
  for (const shader::FormatInfo& each : shader::texel_formats()) {
    auto [in_images, in_buffers] = format_features(physical, vulkan_format(each.format));
    if (!physical.enables(VK_EXT_SAMPLER_FILTER_MINMAX_EXTENSION_NAME))
      in_images &= ~vk::FormatFeatureFlags2(FormatBit::eSampledImageFilterMinmax);
    abilities.image_uses[each.format] = uses_in(in_images);
    abilities.texel_buffer_uses[each.format] = uses_in(in_buffers);
  }
  const vk::PhysicalDeviceLimits limits = physical.handle().getProperties().limits;
  const std::uint64_t one = limits.maxImageDimension1D;
  const std::uint64_t two = limits.maxImageDimension2D;
  const std::uint64_t three = limits.maxImageDimension3D;
  const std::uint64_t face = limits.maxImageDimensionCube;
  const std::uint64_t layers = limits.maxImageArrayLayers;
  using enum shader::ImageKind;
  abilities.largest_image = {{line, {one, 1, 1}},          {lines, {one, layers, 1}},
                             {plane, {two, two, 1}},       {planes, {two, two, layers}},
                             {cube, {face, face, layers}}, {volume, {three, three, three}}};
  abilities.texel_buffer_texels = limits.maxTexelBufferElements;
  abilities.samplers = limits.maxPerStageDescriptorSamplers;
  abilities.sampled_images = limits.maxPerStageDescriptorSampledImages;
  abilities.storage_images = limits.maxPerStageDescriptorStorageImages;
  abilities.storage_buffer_alignment = limits.minStorageBufferOffsetAlignment;
  abilities.uniform_buffer_alignment = limits.minUniformBufferOffsetAlignment;
  abilities.texel_buffer_alignment = limits.minTexelBufferOffsetAlignment;
}

std::optional<program::Abilities::SubgroupChoice> subgroup_choice(const PhysicalDevice& physical) {
  if (!has(physical.info(), Feature::subgroupSizeControl)) return std::nullopt;
  const auto control = physical.properties<vk::PhysicalDeviceSubgroupSizeControlProperties>();
  if (!(control.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute))
    return std::nullopt;
  return {{control.minSubgroupSize, control.maxSubgroupSize, control.maxComputeWorkgroupSubgroups}};
}

#ifdef VK_KHR_cooperative_matrix
/// A matrix's component type, or empty if unknown. It is never signed, since a shader's is not.
std::optional<shader::Scalar> scalar_of(vk::ComponentTypeKHR type) {
  using enum vk::ComponentTypeKHR;
  const auto code = static_cast<std::uint32_t>(type);
  const auto first_integer = static_cast<std::uint32_t>(eSint8);
  if (type <= eFloat64) return shader::Scalar::of(RealFormat(2 << code));
  if (type <= eUint64) return shader::Scalar{.bytes = 1U << (code - first_integer) % 4};
#ifdef VK_KHR_shader_bfloat16
  if (type == eBfloat16) return shader::Scalar::of(RealFormat::bf16);
#endif
#ifdef VK_EXT_shader_float8
  if (type == eFloat8E4M3EXT || type == eFloat8E5M2EXT) return shader::Scalar{.bytes = 1};
#endif
  return std::nullopt;
}

void add_product(const auto& listed, shader::MatrixProduct product,
                 std::set<shader::MatrixProduct>& products) {
  const auto a = scalar_of(listed.AType), b = scalar_of(listed.BType);
  const auto c = scalar_of(listed.CType), result = scalar_of(listed.ResultType);
  if (!a || !b || !c || !result) return;
  product.types = {*a, *b, *c, *result};
  products.insert(product);
}

void add_matrix_products(const PhysicalDevice& physical, program::Abilities& abilities) {
  if (!has(physical.info(), Feature::cooperativeMatrixKHR)) return;
  for (const auto& each : physical.handle().getCooperativeMatrixPropertiesKHR())
    if (each.scope == vk::ScopeKHR::eSubgroup)
      add_product(each, {each.MSize, each.NSize, each.KSize}, abilities.matrix_products);
#ifdef VK_NV_cooperative_matrix2
  if (!has(physical.info(), Feature::cooperativeMatrixFlexibleDimensions)) return;
  for (const auto& each : physical.handle().getCooperativeMatrixFlexibleDimensionsPropertiesNV())
    add_product(each,
                {each.MGranularity,
                 each.NGranularity,
                 each.KGranularity,
                 {},
                 each.scope == vk::ScopeKHR::eWorkgroup ? each.workgroupInvocations : 0},
                abilities.flexible_products);
#endif
}
#endif

program::Quirks v3dv_quirks(std::uint32_t mesa_version) {
  // Timestamps and events are jobs of their own, and no barrier can wait for the former.
  program::Quirks quirks{
      .racing_timestamps = true, .costly_events = true, .shared_memory_in_ram = true};
  if (mesa_version < VK_MAKE_API_VERSION(0, 24, 2, 0))
    quirks.known_faults =
        "before Mesa 24.2, this driver has bugs in shared memory and in spilling registers, so a "
        "right shader can give a mismatch; upgrade the package mesa-vulkan-drivers";
  return quirks;
}

program::Quirks quirks_of_driver(const PhysicalDevice& physical) {
  switch (physical.driver()) {
    case VK_DRIVER_ID_MESA_V3DV:
      return v3dv_quirks(physical.handle().getProperties().driverVersion);
    case VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA:
      return {.spills_matrices = true,
              .why_no_counters =
                  "Intel's driver hides them unless the kernel lets you read them; run `sudo "
                  "sysctl dev.i915.perf_stream_paranoid=0`, or with the xe kernel driver `sudo "
                  "sysctl dev.xe.observation_paranoid=0`"};
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY: return {.silent_on_spills = true};
    case VK_DRIVER_ID_MESA_LLVMPIPE: return {.compiles_on_dispatch = true, .loop_limit = 65535};
    default: return {};
  }
}

program::Quirks find_quirks(const PhysicalDevice& physical) {
  program::Quirks quirks = quirks_of_driver(physical);
  constexpr std::uint32_t amd = 0x1002;  // By vendor, to take in drivers that run on top of RADV
  quirks.stamps_pass_copies = physical.info().vendor_id == amd;
  if (physical.offers(portability_subset)) quirks.costly_events = true;  // It need not have any
  return quirks;
}

}  // namespace

vk::Format vulkan_format(shader::TexelFormat format) {
#define VKBENCH_FORMAT(name, spirv, vulkan, ...) vk::Format::e##vulkan,
  constexpr std::array formats{VKBENCH_FORMATS(VKBENCH_FORMAT)};
#undef VKBENCH_FORMAT
  return formats.at(static_cast<std::size_t>(format));
}

program::Abilities find_abilities(const PhysicalDevice& physical) {
  program::Abilities abilities;
  add_descriptor_abilities(physical, abilities);
  abilities.subgroup_choice = subgroup_choice(physical);
#ifdef VK_KHR_cooperative_matrix
  add_matrix_products(physical, abilities);
#endif
  // An extension that is offered is enabled, unless the headers predate it.
  const auto note_if_beyond = [&](const char* extension) {
    if (physical.offers(extension) && !physical.enables(extension))
      abilities.beyond_headers.emplace(extension);
  };
#define VKBENCH_NOTE(name, structure, extension, ...) note_if_beyond(extension);
  VKBENCH_NEWER_FEATURES(VKBENCH_NOTE)
#undef VKBENCH_NOTE
  abilities.headers_version = headers_version();
  abilities.quirks = find_quirks(physical);
  return abilities;
}

}  // namespace vkbench::vulkan
