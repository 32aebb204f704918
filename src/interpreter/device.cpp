#include "interpreter/device.hpp"

#include "program/abilities.hpp"
#include "program/feature_table.hpp"

namespace vkbench::interpreter {
namespace {

constexpr std::uint32_t device_index = UINT32_MAX;

std::shared_ptr<const program::Abilities> all_abilities() {
  using enum program::TexelUse;
  using enum shader::ImageKind;
  auto abilities = std::make_shared<program::Abilities>();
  for (const shader::FormatInfo& each : shader::texel_formats())
    abilities->image_uses[each.format] = abilities->texel_buffer_uses[each.format] = {
        sampled, filtered, reduced, storage, formatless_read, formatless_write};
  for (const shader::ImageKind kind : {line, plane, volume, lines, planes, cube})
    abilities->largest_image[kind] = {1 << 16, 1 << 16, 1 << 16};
  abilities->texel_buffer_texels = INT32_MAX;
  abilities->samplers = abilities->sampled_images = abilities->storage_images = 1 << 14;
  abilities->subgroup_choice = {subgroup_sizes.front(), subgroup_sizes.back(), 1024};
  const shader::Scalar sum = shader::Scalar::of(RealFormat::f32);
  for (const RealFormat format : {RealFormat::f16, RealFormat::bf16})
    abilities->matrix_products.insert(
        {16, 16, 16, {shader::Scalar::of(format), shader::Scalar::of(format), sum, sum}});
  abilities->matrix_products.insert({16, 16, 32, {{{.bytes = 1}, {.bytes = 1}, {}, {}}}});
  return abilities;
}

}  // namespace

DeviceInfo device_info(std::uint32_t subgroup_size) {
  DeviceInfo device;
  device.index = device_index;
  device.name = device_name;
  device.type = DeviceType::discrete;  // So that built-in probes choose what they would for a GPU
  device.api_version = "1.3.0";
  device.memory_bytes = 16 * GiB;
  device.limits = {.workgroup_invocations = 1024,
                   .workgroup_size = {1024, 1024, 1024},
                   .workgroup_count = {INT32_MAX, 65535, 65535},
                   .shared_memory_bytes = 48 * KiB,
                   .push_constant_bytes = 256,
                   .storage_buffers = 1 << 14,
                   .storage_buffer_bytes = 4 * GiB,
                   .allocation_bytes = 8 * GiB,
                   .uniform_buffers = 1 << 14,
                   .uniform_buffer_bytes = 4 * GiB,
                   .descriptor_sets = 32};
  device.subgroup_size = subgroup_size;
  device.subgroup_operations = {
      "basic", "vote", "arithmetic", "ballot", "shuffle", "shuffle-relative", "clustered", "quad"};
#define VKBENCH_NAME(name, ...) #name,
  device.features = {VKBENCH_FEATURES(VKBENCH_NAME) VKBENCH_NEWER_FEATURES(VKBENCH_NAME)};
#undef VKBENCH_NAME
#define VKBENCH_NAME(name, ...) name,
  device.features.insert(device.features.end(), {VKBENCH_EXTENSIONS(VKBENCH_NAME)});
#undef VKBENCH_NAME
  device.abilities = all_abilities();
  return device;
}

bool is_interpreter(const DeviceInfo& device) { return device.index == device_index; }

}  // namespace vkbench::interpreter
