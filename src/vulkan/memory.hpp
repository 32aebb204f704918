#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "vulkan/context.hpp"

namespace vkbench::vulkan {

/// Memory of the type that fits best, and that type's index.
std::pair<vk::raii::DeviceMemory, std::uint32_t> allocate_memory(
    const Context& context, const vk::MemoryRequirements& needs, Memory memory,
    bool addressed = false);

Placement describe_memory_type(const PhysicalDevice& physical, std::uint32_t type);

/// A buffer with memory of its own, mapped if the host can see it.
class Allocation {
 public:
  Allocation(Context& context, std::uint64_t size, Memory memory,
             vk::BufferUsageFlags more_usage = {});

  vk::Buffer buffer() const { return *buffer_; }
  /// The mapped memory; null if the host cannot see it.
  std::byte* mapped() const { return mapped_; }
  std::uint32_t memory_type() const { return type_; }

  // These two take time for every byte, and round the range outwards to whole atoms.
  void flush(std::uint64_t offset, std::uint64_t bytes) const;
  void invalidate(std::uint64_t offset, std::uint64_t bytes) const;

 private:
  vk::MappedMemoryRange atoms_around(std::uint64_t offset, std::uint64_t bytes) const;

  const vk::raii::Device* device_;
  vk::raii::DeviceMemory memory_{nullptr};
  vk::raii::Buffer buffer_;
  std::byte* mapped_ = nullptr;
  std::uint32_t type_ = 0;
  std::uint64_t bytes_ = 0;
  std::uint64_t atom_bytes_ = 0;  ///< The unit of a flush; 0 if the memory is coherent
};

/// Moves bytes between the host and a device's allocations, outside any timed span. Threads take
/// turns with the driver, but copy to and from their staging buffers at once, since one core is far
/// slower than the link to a GPU.
class HostTransfers {
 public:
  explicit HostTransfers(Context& context)
      : context_(&context), end_(context.device(), context.physical().info()) {}

  void write(const Allocation& to, std::uint64_t offset, std::span<const std::byte> bytes);
  void read(const Allocation& from, std::uint64_t offset, std::span<std::byte> bytes);
  /// Puts a new image in the general layout, where it then stays.
  void make_ready(vk::Image image, const vk::ImageSubresourceRange& range);

 private:
  template <class Body>
  auto with_driver(Body body);
  template <class Body>
  void with_staging(Body body);
  /// Makes all earlier writes, and those of the copy if there is one, visible to the host.
  void transfer(vk::Buffer from = {}, vk::Buffer to = {}, const vk::BufferCopy& region = {});
  void run_commands();

  Context* context_;
  EndEvent end_;
  std::mutex driver_mutex_;
  std::deque<Allocation> staging_;
  std::vector<const Allocation*> idle_staging_;
  vk::raii::CommandBuffer commands_{nullptr};
};

class DeviceStorage : public Storage {
 public:
  DeviceStorage(Context& context, std::shared_ptr<HostTransfers> transfers,
                const program::BufferType& type);

  void write(std::uint64_t offset, std::span<const std::byte> bytes) override {
    transfers_->write(allocation_, offset, bytes);
  }
  void read(std::uint64_t offset, std::span<std::byte> bytes) override {
    transfers_->read(allocation_, offset, bytes);
  }
  vk::Buffer buffer() const { return allocation_.buffer(); }
  std::uint32_t memory_type() const { return allocation_.memory_type(); }
  /// A view of a texel buffer, from `offset` to its end unless a `size` is given.
  vk::BufferView texels(std::uint64_t offset, std::optional<std::uint64_t> size) const;

 private:
  std::shared_ptr<HostTransfers> transfers_;
  Allocation allocation_;
  const vk::raii::Device* device_;
  program::BufferType type_;
  mutable std::map<std::pair<std::uint64_t, std::uint64_t>, vk::raii::BufferView> texels_;
};

}  // namespace vkbench::vulkan
