#pragma once

#include <list>
#include <mutex>

#include "profile/layer/driver.hpp"

// The Vulkan objects that the layer makes for itself.
namespace vkbench::profile::layer {

/// A buffer that the device copies into, and the host reads.
class HostBuffer {
 public:
  HostBuffer(const Driver& driver, std::uint64_t bytes);
  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;
  ~HostBuffer();

  VkBuffer handle() const { return buffer_; }
  /// Null if there was no memory for it.
  void* data() const { return data_; }

 private:
  const Driver* driver_;
  VkBuffer buffer_ = VK_NULL_HANDLE;
  VkDeviceMemory memory_ = VK_NULL_HANDLE;
  void* data_ = nullptr;
};

/// Timestamp queries, and a place in a HostBuffer for each one's value.
struct QueryBlock {
  static constexpr std::uint32_t size = 32;

  VkQueryPool pool;
  std::uint32_t first;  ///< The index of its first query, and of its first value in the buffer
  VkBuffer buffer;
  std::uint64_t* values;

  VkDeviceSize offset_of(std::size_t index) const { return (first + index) * sizeof *values; }
};

/// A command buffer in a pool of its own, so that any thread can record it.
struct OwnCommands {
  VkCommandPool pool;
  VkCommandBuffer handle;
};

/// Lends objects out. Each comes back when its last pointer goes, so that memory follows the work
/// in flight and not the length of the run. A loan is null if the driver has no memory for it.
class Supplies {
 public:
  explicit Supplies(const Driver& driver) : driver_(&driver) {}
  Supplies(const Supplies&) = delete;
  Supplies& operator=(const Supplies&) = delete;
  /// Every loan must have come back.
  ~Supplies();

  std::shared_ptr<const QueryBlock> query_block(std::uint32_t family);
  /// The command buffer has begun, as `info` says.
  std::shared_ptr<const OwnCommands> commands(std::uint32_t family, VkCommandBufferLevel level,
                                              const VkCommandBufferBeginInfo& info);

 private:
  void make_query_blocks(std::vector<QueryBlock>& spare);
  void make_commands(std::uint32_t family, VkCommandBufferLevel level,
                     std::vector<OwnCommands>& spare);
  template <class Object>
  std::shared_ptr<const Object> lend(std::vector<Object>& spare);

  const Driver* driver_;
  std::mutex mutex_;
  std::vector<VkQueryPool> query_pools_;
  std::vector<VkCommandPool> command_pools_;
  std::list<HostBuffer> buffers_;
  std::map<std::uint32_t, std::vector<QueryBlock>> spare_blocks_;  ///< By queue family
  std::map<std::pair<std::uint32_t, VkCommandBufferLevel>, std::vector<OwnCommands>>
      spare_commands_;
};

/// Makes all that `from` stages have written visible to `to` stages, for any access.
void record_barrier(const Driver& driver, VkCommandBuffer commands, VkPipelineStageFlags from,
                    VkPipelineStageFlags to, std::span<const VkImageMemoryBarrier> images = {});

}  // namespace vkbench::profile::layer
