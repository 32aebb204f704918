#include "vulkan/memory.hpp"

#include <cstring>
#include <tuple>

#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {
namespace {

using Property = vk::MemoryPropertyFlagBits;

/// How well a memory type fits. Greater is better; a rank that starts with false does not fit.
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

std::pair<vk::raii::DeviceMemory, std::uint32_t> allocate_memory(
    const Context& context, const vk::MemoryRequirements& needs, Memory memory, bool addressed) {
  const auto properties = context.physical().handle().getMemoryProperties();
  const std::uint32_t type = choose_memory_type(properties, needs.memoryTypeBits, memory);
  const vk::MemoryAllocateFlagsInfo with_address(vk::MemoryAllocateFlagBits::eDeviceAddress);
  return {context.device().allocateMemory({needs.size, type, addressed ? &with_address : nullptr}),
          type};
}

Placement describe_memory_type(const PhysicalDevice& physical, std::uint32_t type) {
  const auto properties = physical.handle().getMemoryProperties();
  const vk::MemoryType& about = properties.memoryTypes[type];
  Placement placement{.type = type,
                      .heap = about.heapIndex,
                      .heap_bytes = properties.memoryHeaps[about.heapIndex].size};
  for (const auto& [property, name] : {std::pair{Property::eDeviceLocal, "device-local"},
                                       {Property::eHostVisible, "host-visible"},
                                       {Property::eHostCoherent, "coherent"},
                                       {Property::eHostCached, "cached"}})
    if (about.propertyFlags & property) placement.properties.emplace_back(name);
  return placement;
}

Allocation::Allocation(Context& context, std::uint64_t size, Memory memory,
                       vk::BufferUsageFlags more_usage)
    : device_(&context.device()),
      buffer_(*device_, vk::BufferCreateInfo({}, size, buffer_usage | more_usage)) {
  const vk::MemoryRequirements needs = buffer_.getMemoryRequirements();
  std::tie(memory_, type_) = allocate_memory(
      context, needs, memory,
      static_cast<bool>(more_usage & vk::BufferUsageFlagBits::eShaderDeviceAddress));
  buffer_.bindMemory(*memory_, 0);
  bytes_ = needs.size;
  const vk::raii::PhysicalDevice& physical = context.physical().handle();
  const auto flags = physical.getMemoryProperties().memoryTypes[type_].propertyFlags;
  if (!(flags & Property::eHostVisible)) return;
  mapped_ = static_cast<std::byte*>(memory_.mapMemory(0, VK_WHOLE_SIZE));
  if (!(flags & Property::eHostCoherent))
    atom_bytes_ = physical.getProperties().limits.nonCoherentAtomSize;
}

vk::MappedMemoryRange Allocation::atoms_around(std::uint64_t offset, std::uint64_t bytes) const {
  const std::uint64_t start = offset / atom_bytes_ * atom_bytes_;
  return {*memory_, start, std::min(round_up(offset + bytes, atom_bytes_), bytes_) - start};
}

void Allocation::flush(std::uint64_t offset, std::uint64_t bytes) const {
  if (atom_bytes_ != 0) device_->flushMappedMemoryRanges(atoms_around(offset, bytes));
}

void Allocation::invalidate(std::uint64_t offset, std::uint64_t bytes) const {
  if (atom_bytes_ == 0) return;
  const vk::MappedMemoryRange atoms = atoms_around(offset, bytes);
  if (atoms.size > 0) device_->invalidateMappedMemoryRanges(atoms);
}

template <class Body>
auto HostTransfers::with_driver(Body body) {
  const std::scoped_lock lock(driver_mutex_);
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
      // A flush writes back whole atoms, so those that the write covers in part must be up to date.
      for (const std::uint64_t edge : {offset, offset + bytes.size()}) to.invalidate(edge, 0);
      std::memcpy(to.mapped() + offset, bytes.data(), bytes.size());
      to.flush(offset, bytes.size());
    });
  }
  with_staging([&](const Allocation& staging) {
    std::memcpy(staging.mapped(), bytes.data(), bytes.size());
    with_driver([&] {
      staging.flush(0, bytes.size());
      transfer(staging.buffer(), to.buffer(), {0, offset, bytes.size()});
    });
  });
}

void HostTransfers::read(const Allocation& from, std::uint64_t offset, std::span<std::byte> bytes) {
  if (from.mapped() != nullptr) {
    return with_driver([&] {
      if (!context_->host_sees_all_writes()) transfer();
      from.invalidate(offset, bytes.size());
      std::memcpy(bytes.data(), from.mapped() + offset, bytes.size());
    });
  }
  with_staging([&](const Allocation& staging) {
    with_driver([&] {
      transfer(from.buffer(), staging.buffer(), {offset, 0, bytes.size()});
      staging.invalidate(0, bytes.size());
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
    run_commands();
  });
}

void HostTransfers::transfer(vk::Buffer from, vk::Buffer to, const vk::BufferCopy& region) {
  commands_ = context_->begin_commands();
  if (region.size > 0) commands_.copyBuffer(from, to, region);
  record_host_barrier(commands_);
  run_commands();
  context_->note_host_barrier();
}

void HostTransfers::run_commands() {
  end_.record(commands_);
  commands_.end();
  context_->run(*commands_, end_);
}

DeviceStorage::DeviceStorage(Context& context, std::shared_ptr<HostTransfers> transfers,
                             const program::BufferType& type)
    : transfers_(std::move(transfers)),
      allocation_(context, type.bytes + 2 * program::guard_bytes, type.memory,
                  more_usage_for(type)),
      device_(&context.device()),
      type_(type) {}

vk::BufferView DeviceStorage::texels(std::uint64_t offset,
                                     std::optional<std::uint64_t> size) const {
  const std::uint64_t bytes = size.value_or(type_.bytes - offset);
  const vk::BufferViewCreateInfo view({}, buffer(), vulkan_format(*type_.format),
                                      program::guard_bytes + offset, bytes);
  return *texels_.try_emplace({offset, bytes}, *device_, view).first->second;
}

}  // namespace vkbench::vulkan
