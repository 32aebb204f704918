#include "profile/layer/supplies.hpp"

namespace vkbench::profile::layer {
namespace {

/// The host reads cached memory many times faster. Every buffer can have coherent memory.
std::uint32_t readable_memory_type(const VkPhysicalDeviceMemoryProperties& memory,
                                   std::uint32_t allowed) {
  constexpr VkMemoryPropertyFlags coherent =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  for (const VkMemoryPropertyFlags wanted :
       {coherent | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, coherent})
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type)
      if ((allowed >> type & 1) != 0 && (memory.memoryTypes[type].propertyFlags & wanted) == wanted)
        return type;
  return 0;
}

}  // namespace

HostBuffer::HostBuffer(const Driver& driver, std::uint64_t bytes) : driver_(&driver) {
  const DeviceFunctions& vk = driver.vk;
  auto info = blank<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
  info.size = bytes;
  info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  VkBuffer buffer = VK_NULL_HANDLE;
  if (vk.vkCreateBuffer(driver.handle, &info, nullptr, &buffer) != VK_SUCCESS) return;
  buffer_ = buffer;
  VkMemoryRequirements needs{};
  vk.vkGetBufferMemoryRequirements(driver.handle, buffer_, &needs);
  const VkMemoryAllocateInfo allocation{
      VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size,
      readable_memory_type(driver.facts.memory, needs.memoryTypeBits)};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  if (vk.vkAllocateMemory(driver.handle, &allocation, nullptr, &memory) != VK_SUCCESS) return;
  memory_ = memory;
  if (vk.vkBindBufferMemory(driver.handle, buffer_, memory_, 0) != VK_SUCCESS ||
      vk.vkMapMemory(driver.handle, memory_, 0, VK_WHOLE_SIZE, 0, &data_) != VK_SUCCESS)
    data_ = nullptr;
}

HostBuffer::~HostBuffer() {
  driver_->vk.vkDestroyBuffer(driver_->handle, buffer_, nullptr);
  driver_->vk.vkFreeMemory(driver_->handle, memory_, nullptr);
}

Supplies::~Supplies() {
  for (VkCommandPool pool : command_pools_)
    driver_->vk.vkDestroyCommandPool(driver_->handle, pool, nullptr);
  for (VkQueryPool pool : query_pools_)
    driver_->vk.vkDestroyQueryPool(driver_->handle, pool, nullptr);
}

template <class Object>
std::shared_ptr<const Object> Supplies::lend(std::vector<Object>& spare) {
  if (spare.empty()) return nullptr;
  const auto take_back = [this, &spare](const Object* lent) {
    const std::unique_ptr<const Object> owned(lent);
    const std::scoped_lock lock(mutex_);
    spare.push_back(*lent);
  };
  std::shared_ptr<const Object> lent(new Object(spare.back()), take_back);
  spare.pop_back();
  return lent;
}

void Supplies::make_query_blocks(std::vector<QueryBlock>& spare) {
  constexpr std::uint32_t queries = 128 * QueryBlock::size;
  const HostBuffer& buffer = buffers_.emplace_back(*driver_, queries * sizeof(std::uint64_t));
  const VkQueryPoolCreateInfo info{
      VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, queries, 0};
  VkQueryPool pool = VK_NULL_HANDLE;
  if (buffer.data() == nullptr ||
      driver_->vk.vkCreateQueryPool(driver_->handle, &info, nullptr, &pool) != VK_SUCCESS)
    return buffers_.pop_back();
  query_pools_.push_back(pool);
  if (driver_->resets_queries_on_host)
    driver_->vk.vkResetQueryPool(driver_->handle, pool, 0, queries);
  for (std::uint32_t first = 0; first < queries; first += QueryBlock::size)
    spare.push_back(
        {pool, first, buffer.handle(), static_cast<std::uint64_t*>(buffer.data()) + first});
}

std::shared_ptr<const QueryBlock> Supplies::query_block(std::uint32_t family) {
  const std::scoped_lock lock(mutex_);
  std::vector<QueryBlock>& spare = spare_blocks_[family];
  if (spare.empty()) make_query_blocks(spare);
  return lend(spare);
}

void Supplies::make_commands(std::uint32_t family, VkCommandBufferLevel level,
                             std::vector<OwnCommands>& spare) {
  const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0,
                                     family};
  OwnCommands made{};
  if (driver_->vk.vkCreateCommandPool(driver_->handle, &info, nullptr, &made.pool) != VK_SUCCESS)
    return;
  command_pools_.push_back(made.pool);
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               nullptr, made.pool, level, 1};
  if (driver_->vk.vkAllocateCommandBuffers(driver_->handle, &allocation, &made.handle) ==
          VK_SUCCESS &&
      driver_->adopt(driver_->handle, made.handle) == VK_SUCCESS)
    spare.push_back(made);
}

std::shared_ptr<const OwnCommands> Supplies::commands(std::uint32_t family,
                                                      VkCommandBufferLevel level,
                                                      const VkCommandBufferBeginInfo& info) {
  std::unique_lock lock(mutex_);
  std::vector<OwnCommands>& spare = spare_commands_[{family, level}];
  if (spare.empty()) make_commands(family, level, spare);
  std::shared_ptr<const OwnCommands> lent = lend(spare);
  lock.unlock();
  if (!lent || driver_->vk.vkResetCommandPool(driver_->handle, lent->pool, 0) != VK_SUCCESS ||
      driver_->vk.vkBeginCommandBuffer(lent->handle, &info) != VK_SUCCESS)
    return nullptr;
  return lent;
}

void record_barrier(const Driver& driver, VkCommandBuffer commands, VkPipelineStageFlags from,
                    VkPipelineStageFlags to, std::span<const VkImageMemoryBarrier> images) {
  const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                               VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  driver.vk.vkCmdPipelineBarrier(commands, from, to, 0, 1, &memory, 0, nullptr,
                                 static_cast<std::uint32_t>(images.size()), images.data());
}

}  // namespace vkbench::profile::layer
