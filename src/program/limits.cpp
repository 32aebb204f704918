#include "program/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/overloaded.hpp"
#include "program/abilities.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::program {
namespace {

std::string over_limit(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
  return fmt::format("needs {} {}, and this device allows {}", needed, what, limit);
}

void require_count(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
  if (needed > limit) throw Unsupported(over_limit(needed, limit, what));
}

void require_bytes(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
  if (needed > limit)
    throw Unsupported(fmt::format("needs {} {}, where there is {}; use a smaller size",
                                  format_size(needed), what, format_size(limit)));
}

void require_subgroup_size(const Pipeline& pipeline, const DeviceInfo& device) {
  const std::uint32_t wanted = pipeline.key.subgroup_size;
  if (wanted == 0) return;
  const auto [least, greatest, most] = abilities_of(device).subgroup_choice.value_or(
      Abilities::SubgroupChoice{device.subgroup_size, device.subgroup_size, UINT32_MAX});
  if (wanted < least || wanted > greatest)
    throw Unsupported(fmt::format("{} needs a subgroup size of {}, and this device has {}",
                                  pipeline.name, wanted,
                                  least == greatest ? fmt::format("only {}", least)
                                                    : fmt::format("{} to {}", least, greatest)));
  const Extent& sides = pipeline.needs.workgroup;
  require_count(ceil_div(sides[0] * sides[1] * sides[2], wanted), most, "subgroups in a workgroup");
}

void require_slots(std::span<const DescriptorSlot> slots, const DeviceInfo& device) {
  using enum DescriptorType;
  const auto count = [&](DescriptorType type) {
    std::uint64_t sum = 0;
    for (const DescriptorSlot& slot : slots) sum += slot.type == type ? slot.count : 0;
    return sum;
  };
  const Limits& limits = device.limits;
  const Abilities& abilities = abilities_of(device);
  for (const DescriptorSlot& slot : slots)
    require_count(std::uint64_t{slot.set} + 1, limits.descriptor_sets, "descriptor sets");
  require_count(count(uniform_buffer), limits.uniform_buffers, "uniform buffers");
  require_count(count(storage_buffer), limits.storage_buffers, "storage buffers");
  require_count(count(sampler) + count(image_with_sampler), abilities.samplers, "samplers");
  require_count(count(sampled_image) + count(image_with_sampler) + count(uniform_texel_buffer),
                abilities.sampled_images, "sampled images");
  require_count(count(storage_image) + count(storage_texel_buffer), abilities.storage_images,
                "storage images");
}

void require_pipeline(const Pipeline& pipeline, const DeviceInfo& device) {
  if (const std::optional<Shortfall> shortfall = find_shortfall(pipeline.needs, device))
    throw Unsupported(pipeline.kernel ? pipeline.name + ' ' + shortfall->after_name
                                      : shortfall->alone);
  if (const std::uint64_t padded = pipeline.needs.padded_shared_bytes;
      padded > device.limits.shared_memory_bytes)
    throw Unsupported(
        fmt::format("{} {}. A driver may pad its {} bytes to that, such as a vec3 to a vec4; use "
                    "less, or types that need no padding",
                    pipeline.name,
                    over_limit(padded, device.limits.shared_memory_bytes, "bytes of shared memory"),
                    pipeline.needs.shared_bytes));
  require_subgroup_size(pipeline, device);
  require_slots(pipeline.key.slots, device);
  require_count(pipeline.key.push_bytes, device.limits.push_constant_bytes,
                "bytes of push constants");
}

void require_alignment(DescriptorType type, const Descriptor& descriptor,
                       const Abilities& abilities) {
  const auto require = [](std::uint64_t offset, std::uint64_t alignment) {
    if (offset % alignment != 0)
      throw Unsupported(
          fmt::format("a binding starts at byte {} of its buffer, and this device needs a multiple "
                      "of {}; move it to a multiple of 256, which suits every device",
                      offset, alignment));
  };
  if (const auto* texels = std::get_if<TexelBuffer>(&descriptor))
    require(texels->offset, abilities.texel_buffer_alignment);
  if (const auto* range = std::get_if<Buffer>(&descriptor))
    require(range->offset, type == DescriptorType::uniform_buffer
                               ? abilities.uniform_buffer_alignment
                               : abilities.storage_buffer_alignment);
}

void require_dispatch(const Dispatch& dispatch, const DeviceInfo& device) {
  const Limits& limits = device.limits;
  auto descriptor = dispatch.descriptors.begin();
  for (const DescriptorSlot& slot : dispatch.pipeline->key.slots) {
    for (std::uint32_t element = 0; element < slot.count; ++element, ++descriptor) {
      require_alignment(slot.type, *descriptor, abilities_of(device));
      if (slot.type == DescriptorType::storage_buffer)
        require_bytes(std::get<Buffer>(*descriptor).size, limits.storage_buffer_bytes,
                      "in one buffer binding");
      if (slot.type == DescriptorType::uniform_buffer)
        require_bytes(std::get<Buffer>(*descriptor).size, limits.uniform_buffer_bytes,
                      "in one uniform buffer");
    }
  }
  constexpr std::array along{"workgroups along x", "workgroups along y", "workgroups along z"};
  for (std::size_t axis = 0; axis < along.size(); ++axis)
    require_count(dispatch.grid[axis], limits.workgroup_count[axis], along[axis]);
}

void require_steps(const Steps& steps, const DeviceInfo& device) {
  std::set<const Pipeline*> seen;
  for (const Step& step : steps) {
    const auto* dispatch = std::get_if<Dispatch>(&step.command);
    if (dispatch == nullptr) continue;
    if (seen.insert(dispatch->pipeline.get()).second) require_pipeline(*dispatch->pipeline, device);
    require_dispatch(*dispatch, device);
  }
}

void require_uses(const Resource& resource, std::string_view holder, shader::TexelFormat format,
                  const TexelUses& wanted,
                  const std::map<shader::TexelFormat, TexelUses>& offered) {
  constexpr std::array phrases{"be sampled",
                               "be filtered linearly",
                               "be sampled with a min or max reduction",
                               "be loaded from or stored to",
                               "be read by a shader that declares no format",
                               "be written by a shader that declares no format"};
  for (const TexelUse use : wanted)
    if (!offered.contains(format) || !offered.at(format).contains(use))
      throw Unsupported(fmt::format("{} is {} of {}, which on this device cannot {}",
                                    resource.description, holder, shader::info_of(format).name,
                                    phrases.at(static_cast<std::size_t>(use))));
}

void require_sides(const Resource& resource, std::span<const std::uint64_t> sides,
                   std::span<const std::uint64_t> largest) {
  if (!std::ranges::equal(sides, largest, std::less_equal<>()))
    throw Unsupported(fmt::format("{} has {} texels, and this device allows {}; use a smaller size",
                                  resource.description, fmt::join(sides, "x"),
                                  fmt::join(largest, "x")));
}

/// Checks that the device can make an image or a texel buffer of this format and size, and use it
/// in each way that the resource lists.
void require_texels(const Resource& resource, const DeviceInfo& device) {
  const Abilities& abilities = abilities_of(device);
  if (const ImageType* image = resource.image()) {
    const shader::ImageShape& shape = image->shape;
    require_uses(resource, "an image", shape.format, image->uses, abilities.image_uses);
    const std::size_t sides = sides_of(shape.kind);
    require_sides(resource, std::span(shape.size).first(sides),
                  std::span(abilities.largest_image.at(shape.kind)).first(sides));
  } else if (const auto& buffer = std::get<BufferType>(resource.type); !buffer.uses.empty()) {
    require_uses(resource, "a texel buffer", *buffer.format, buffer.uses,
                 abilities.texel_buffer_uses);
    require_sides(resource, std::array{buffer.bytes / shader::info_of(*buffer.format).bytes()},
                  std::array{abilities.texel_buffer_texels});
  }
}

void require_resource(const Resource& resource, const DeviceInfo& device) {
  require_texels(resource, device);
  require_bytes(resource.bytes(), device.limits.allocation_bytes - 2 * guard_bytes,
                "in one allocation");
  const auto* buffer = std::get_if<BufferType>(&resource.type);
  if (buffer != nullptr && buffer->addressed && !has(device, Feature::bufferDeviceAddress))
    throw Unsupported("needs the feature bufferDeviceAddress, which this device lacks");
}

std::uint64_t shared_bytes_of_all_groups(const Steps& steps) {
  std::uint64_t bytes = 0;
  for (const Step& step : steps)
    if (const auto* dispatch = std::get_if<Dispatch>(&step.command))
      bytes += dispatch->pipeline->needs.shared_bytes * dispatch->groups;
  return bytes;
}

}  // namespace

std::uint64_t footprint(const Program& program, const DeviceInfo& device) {
  constexpr std::uint64_t most_recordings = 2;  // The timed one, and another way of waiting
  std::uint64_t bytes = 0;
  if (program.device_work() != nullptr && quirks_of(device).shared_memory_in_ram)
    bytes += most_recordings * shared_bytes_of_all_groups(program.device_work()->steps);
  for (const Resource& resource : program.resources)
    bytes += (resource.bytes() + 2 * guard_bytes) *
             (1 + (resource.in_place() ? 1 : 0) + (resource.image() != nullptr ? 1 : 0));
  return bytes;
}

std::optional<Shortfall> find_shortfall(const shader::Needs& needs, const DeviceInfo& device) {
  if (std::optional<Shortfall> missing = find_missing_feature(needs, device)) return missing;
  const Limits& limits = device.limits;
  std::uint64_t invocations = 1;
  for (const std::uint64_t side : needs.workgroup)  // Capped, so that the product cannot wrap
    invocations = std::min<std::uint64_t>(invocations * side, UINT32_MAX);
  if (invocations > limits.workgroup_invocations)
    return Shortfall{
        over_limit(invocations, limits.workgroup_invocations, "invocations in a workgroup")};
  for (std::size_t axis = 0; axis < needs.workgroup.size(); ++axis)
    if (needs.workgroup[axis] > limits.workgroup_size[axis])
      return Shortfall{over_limit(needs.workgroup[axis], limits.workgroup_size[axis],
                                  fmt::format("invocations along {}", "xyz"[axis]))};
  if (needs.shared_bytes > limits.shared_memory_bytes)
    return Shortfall{
        over_limit(needs.shared_bytes, limits.shared_memory_bytes, "bytes of shared memory")};
  return std::nullopt;
}

void require_fit(const Program& program, const DeviceInfo& device, std::uint64_t free_host_bytes) {
  const DeviceWork* work = program.device_work();
  if (work != nullptr) {
    require_steps(work->steps, device);
    require_steps(work->twin, device);
    for (const Resource& resource : program.resources) require_resource(resource, device);
    if (!device.unified_memory)
      require_bytes(footprint(program, device), device.memory_bytes, "of device memory");
  }
  // The host also holds the inputs and the expected outputs.
  const std::uint64_t copies = work != nullptr && !device.unified_memory ? 1 : 2;
  require_bytes(footprint(program, device) * copies, free_host_bytes, "of free host memory");
}

}  // namespace vkbench::program
