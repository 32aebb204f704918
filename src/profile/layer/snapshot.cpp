#include "profile/layer/snapshot.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "profile/layer/device.hpp"
#include "profile/layer/link.hpp"

namespace vkbench::profile::layer {
namespace {

constexpr VkPipelineStageFlags every_stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

/// A kernel's first dispatch is often a warm-up on empty data, so two later ones are offered too.
/// A command buffer may never be submitted, so until one is, a few of them each make an offer.
bool is_due(Usage& usage, const void* recording) {
  constexpr std::uint32_t most_unsubmitted = 4;
  const std::uint64_t count = ++usage.dispatches;
  const bool is_new_recording = usage.last_recording.exchange(recording) != recording;
  return count == 8 || count == 64 ||
         (!usage.is_settled && usage.unsubmitted < (is_new_recording ? most_unsubmitted : 1));
}

void change_layout(const Driver& driver, VkCommandBuffer commands, const ImageCopy& copy,
                   VkImageLayout from, VkImageLayout to) {
  const VkImageSubresourceLayers& part = copy.region.imageSubresource;
  const VkImageMemoryBarrier barrier{
      VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
      nullptr,
      VK_ACCESS_MEMORY_WRITE_BIT,
      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
      from,
      to,
      VK_QUEUE_FAMILY_IGNORED,
      VK_QUEUE_FAMILY_IGNORED,
      copy.image,
      {copy.barrier_aspects, part.mipLevel, 1, part.baseArrayLayer, part.layerCount}};
  if (from != to) record_barrier(driver, commands, every_stage, every_stage, {&barrier, 1});
}

}  // namespace

std::shared_ptr<Snapshot> Snapshot::plan(Device& device, const std::shared_ptr<Pipeline>& pipeline,
                                         const Bindings& bindings, DispatchState state,
                                         const void* recording) {
  const Stall stall;
  const std::shared_ptr<Usage> usage(pipeline, &pipeline->usage(state.grid, state.label));
  if (!is_due(*usage, recording)) return nullptr;
  state.kernel = pipeline->announce();
  state.push = bindings.push;
  if (!device.buffers.find(state.indirect.buffer)) state.indirect = {};
  for (const auto& [number, set] : bindings.sets)
    set.descriptors->describe(number, set.dynamic_offsets, state.descriptors);
  for (const auto& buffer : device.addressed.all()) state.addressed.push_back(*buffer);
  CopyPlan plan = ask_what_to_copy(state);
  if (plan.id != 0) {
    auto snapshot = std::make_shared<Snapshot>(device, std::move(plan), usage);
    snapshot->watch(bindings, state.descriptors);
    if (snapshot->staging_.data() == nullptr)
      snapshot->failure_ = "the driver had no memory for a copy of its data";
    else if (snapshot->check_still_valid())
      return snapshot;
  }
  usage->is_settled = true;
  return nullptr;
}

Snapshot::Snapshot(Device& device, CopyPlan plan, std::shared_ptr<Usage> usage)
    : device_(&device),
      plan_(std::move(plan)),
      usage_(std::move(usage)),
      staging_(device.driver, plan_.bytes) {
  ++usage_->unsubmitted;
  for (const BufferCopy& copy : plan_.before.buffers)
    resources_.emplace_back(device.buffers.find(copy.buffer));
  for (const ImageCopy& copy : plan_.before.images)
    resources_.emplace_back(device.images.find(copy.image));
}

// NOLINTNEXTLINE(bugprone-exception-escape): encoding a message throws only without memory
Snapshot::~Snapshot() {
  if (!is_submitted_) --usage_->unsubmitted;
  if (!failure_.empty()) tell(Abandoned{plan_.id, failure_});
}

void Snapshot::watch(const Bindings& bindings, std::span<const DescriptorFacts> descriptors) {
  for (const DescriptorFacts& each : descriptors) {
    const bool is_copied =
        std::ranges::count(plan_.before.buffers, each.range.buffer, &BufferCopy::buffer) +
            std::ranges::count(plan_.before.images, each.view.of.image, &ImageCopy::image) >
        0;
    const std::shared_ptr<DescriptorSet>& set = bindings.sets.at(each.set).descriptors;
    if (is_copied && (each.flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) != 0)
      watched_.push_back({set, each.binding, set->updates(each.binding)});
  }
}

void Snapshot::record(VkCommandBuffer commands, const Copies& copies) const {
  const Driver& driver = device_->driver;
  record_barrier(driver, commands, every_stage, every_stage);
  for (const BufferCopy& copy : copies.buffers)
    driver.vk.vkCmdCopyBuffer(commands, copy.buffer, staging_.handle(), 1, &copy.region);
  for (const ImageCopy& copy : copies.images) {
    const VkImageLayout for_copying =
        copy.layout == VK_IMAGE_LAYOUT_GENERAL ? copy.layout : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    change_layout(driver, commands, copy, copy.layout, for_copying);
    driver.vk.vkCmdCopyImageToBuffer(commands, copy.image, for_copying, staging_.handle(), 1,
                                     &copy.region);
    change_layout(driver, commands, copy, for_copying, copy.layout);
  }
  record_barrier(driver, commands, every_stage, every_stage | VK_PIPELINE_STAGE_HOST_BIT);
}

bool Snapshot::check_still_valid() {
  const auto has_changed = [](const WatchedBinding& each) {
    return each.set->updates(each.binding) != each.updates;
  };
  if (std::ranges::none_of(resources_, &std::weak_ptr<const void>::expired) &&
      std::ranges::none_of(watched_, has_changed))
    return true;
  failure_ = "the program changed its descriptors or buffers between recording and running it";
  return false;
}

void Snapshot::note_submitted() {
  usage_->is_settled = true;
  if (!is_submitted_.exchange(true)) --usage_->unsubmitted;
}

bool Snapshot::reads(const void* resource) const {
  return std::ranges::any_of(resources_,
                             [&](const auto& each) { return each.lock().get() == resource; });
}

CaptureId Snapshot::save() {
  if (std::exchange(is_done_, true)) return 0;
  const Stall stall;
  std::ofstream file(plan_.file, std::ios::binary);
  file.write(static_cast<const char*>(staging_.data()), static_cast<std::streamsize>(plan_.bytes));
  file.close();
  failure_ = file ? "" : std::string("its data could not be saved: ") + std::strerror(errno);
  return file ? plan_.id : 0;
}

}  // namespace vkbench::profile::layer
