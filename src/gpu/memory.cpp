#include "gpu/memory.hpp"

#include <cstring>
#include <tuple>

#include "gpu/abilities.hpp"

namespace vkbench::gpu {
namespace {

using Property = vk::MemoryPropertyFlagBits;

/// The greater fits better, and one that starts with false does not fit.
std::tuple<bool, bool, bool, bool> memory_rank(vk::MemoryPropertyFlags flags, Memory memory) {
  const auto has = [flags](Property property) { return static_cast<bool>(flags & property); };
  if (memory == Memory::device)
    return {true, has(Property::eDeviceLocal), !has(Property::eHostVisible),
            has(Property::eHostCached)};
  return {has(Property::eHostVisible), !has(Property::eDeviceLocal), has(Property::eHostCoherent),
          has(Property::eHostCached)};
}

/// Among equals the first wins: the specification puts plainer and faster types first.
std::uint32_t choose_memory_type(const vk::PhysicalDeviceMemoryProperties& properties,
                                 std::uint32_t allowed, Memory memory) {
  std::optional<std::uint32_t> best;
  const auto rank = [&](std::uint32_t type) {
    return memory_rank(properties.memoryTypes[type].propertyFlags, memory);
  };
  for (std::uint32_t type = 0; type < properties.memoryTypeCount; ++type)
    if ((allowed >> type & 1) != 0 && std::get<0>(rank(type)) &&
        (!best || rank(type) > rank(*best)))
      best = type;
  if (!best)
    throw DeviceError("the driver offers no memory for a buffer or an image; try another device");
  return *best;
}

constexpr vk::BufferUsageFlags buffer_usage =
    vk::BufferUsageFlagBits::eStorageBuffer | vk::BufferUsageFlagBits::eUniformBuffer |
    vk::BufferUsageFlagBits::eTransferSrc | vk::BufferUsageFlagBits::eTransferDst;

vk::BufferUsageFlags more_usage_for(const program::BufferType& type) {
  using Usage = vk::BufferUsageFlagBits;
  vk::BufferUsageFlags usage;
  if (type.addressed) usage |= Usage::eShaderDeviceAddress;
  if (type.holds_grid) usage |= Usage::eIndirectBuffer;
  if (type.uses.contains(program::TexelUse::sampled)) usage |= Usage::eUniformTexelBuffer;
  if (type.uses.contains(program::TexelUse::storage)) usage |= Usage::eStorageTexelBuffer;
  return usage;
}

}  // namespace

std::pair<vk::raii::DeviceMemory, vk::MemoryPropertyFlags> allocate_memory(
    const Context& context, const vk::MemoryRequirements& needs, Memory memory, bool addressed) {
  const auto properties = context.physical().handle().getMemoryProperties();
  const std::uint32_t type = choose_memory_type(properties, needs.memoryTypeBits, memory);
  const vk::MemoryAllocateFlagsInfo with_address(vk::MemoryAllocateFlagBits::eDeviceAddress);
  return {context.device().allocateMemory({needs.size, type, addressed ? &with_address : nullptr}),
          properties.memoryTypes[type].propertyFlags};
}

Allocation::Allocation(Context& context, std::uint64_t size, Memory memory,
                       vk::BufferUsageFlags more_usage)
    : device_(&context.device()),
      buffer_(*device_, vk::BufferCreateInfo({}, size, buffer_usage | more_usage)) {
  vk::MemoryPropertyFlags flags;
  std::tie(memory_, flags) = allocate_memory(
      context, buffer_.getMemoryRequirements(), memory,
      static_cast<bool>(more_usage & vk::BufferUsageFlagBits::eShaderDeviceAddress));
  buffer_.bindMemory(*memory_, 0);
  coherent_ = static_cast<bool>(flags & Property::eHostCoherent);
  if (flags & Property::eHostVisible)
    mapped_ = static_cast<std::byte*>(memory_.mapMemory(0, VK_WHOLE_SIZE));
}

void Allocation::flush() const {
  if (!coherent_) device_->flushMappedMemoryRanges({{*memory_, 0, VK_WHOLE_SIZE}});
}

void Allocation::invalidate() const {
  if (!coherent_) device_->invalidateMappedMemoryRanges({{*memory_, 0, VK_WHOLE_SIZE}});
}

template <class Body>
auto HostTransfers::with_driver(Body body) {
  const std::scoped_lock lock(driver_turn_);
  return context_->guarded("copying a buffer", body);
}

template <class Body>
void HostTransfers::with_staging(Body body) {
  const Allocation* staging = with_driver([&]() -> const Allocation* {
    if (idle_staging_.empty())
      return &staging_.emplace_back(*context_, Storage::chunk_bytes, Memory::host);
    const Allocation* idle = idle_staging_.back();
    idle_staging_.pop_back();
    return idle;
  });
  body(*staging);
  with_driver([&] { idle_staging_.push_back(staging); });
}

void HostTransfers::write(const Allocation& to, std::uint64_t offset,
                          std::span<const std::byte> bytes) {
  if (to.mapped() != nullptr) {
    return with_driver([&] {
      // A flush writes back whole cache lines, whose other bytes must be up to date.
      to.invalidate();
      std::memcpy(to.mapped() + offset, bytes.data(), bytes.size());
      to.flush();
    });
  }
  with_staging([&](const Allocation& staging) {
    std::memcpy(staging.mapped(), bytes.data(), bytes.size());
    with_driver([&] {
      staging.flush();
      transfer(staging.buffer(), to.buffer(), {0, offset, bytes.size()});
    });
  });
}

void HostTransfers::read(const Allocation& from, std::uint64_t offset, std::span<std::byte> bytes) {
  if (from.mapped() != nullptr) {
    return with_driver([&] {
      transfer();
      from.invalidate();
      std::memcpy(bytes.data(), from.mapped() + offset, bytes.size());
    });
  }
  with_staging([&](const Allocation& staging) {
    with_driver([&] {
      transfer(from.buffer(), staging.buffer(), {offset, 0, bytes.size()});
      staging.invalidate();
    });
    std::memcpy(bytes.data(), staging.mapped(), bytes.size());
  });
}

void HostTransfers::make_ready(vk::Image image, const vk::ImageSubresourceRange& range) {
  using Stage = vk::PipelineStageFlagBits;
  with_driver([&] {
    commands_ = context_->begin_commands();
    commands_.pipelineBarrier(
        Stage::eTopOfPipe, Stage::eTransfer, {}, {}, {},
        vk::ImageMemoryBarrier({}, vk::AccessFlagBits::eTransferWrite, vk::ImageLayout::eUndefined,
                               vk::ImageLayout::eGeneral, VK_QUEUE_FAMILY_IGNORED,
                               VK_QUEUE_FAMILY_IGNORED, image, range));
    commands_.end();
    context_->run_and_wait(*commands_);
  });
}

void HostTransfers::transfer(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& region) {
  using Stage = vk::PipelineStageFlagBits;
  commands_ = context_->begin_commands();
  if (region.size > 0) commands_.copyBuffer(from, to, region);
  record_barrier(commands_, Stage::eComputeShader | Stage::eTransfer, Stage::eHost);
  commands_.end();
  context_->run_and_wait(*commands_);
}

DeviceStorage::DeviceStorage(Context& context, std::shared_ptr<HostTransfers> transfers,
                             const program::BufferType& type)
    : transfers_(std::move(transfers)),
      allocation_(context, type.bytes + 2 * program::guard_bytes, type.memory,
                  more_usage_for(type)) {
  if (!type.uses.empty())
    texels_ = context.device().createBufferView(
        {{}, buffer(), vulkan_format(*type.format), program::guard_bytes, type.bytes});
}

}  // namespace vkbench::gpu
