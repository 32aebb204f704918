#pragma once

#include "profile/layer/recording.hpp"
#include "profile/layer/stall.hpp"

namespace vkbench::profile::layer {

/// The debug labels that are open. One may begin in one command buffer and end in another.
class Labels {
 public:
  void begin(const VkDebugUtilsLabelEXT& label);
  void end();
  Label innermost() const { return open_.empty() ? nullptr : open_.back(); }

 private:
  std::vector<Label> open_;
};

/// One of the program's command buffers.
///
/// A snapshot's copies go straight into one that runs only once. For any other, the layer records
/// each command a second time, into a *twin*, and puts the copies only there. The twin runs once in
/// place of the original, if at all. So a command buffer that is reused pays for the copies once,
/// and copies that have gone stale can be called off.
struct CommandBuffer {
  Device* device;
  VkCommandBuffer handle;
  VkCommandBufferLevel level;
  std::uint32_t family;
  bool is_protected;
  bool is_simultaneous = false;
  bool times_each_call = false;  ///< Even those of kernels that need no more timing
  std::shared_ptr<Recording> recording{};
  std::shared_ptr<Recording> twin{};
  Labels labels{};
  std::shared_ptr<Pipeline> pipeline{};
  Bindings bindings{};

  VkResult begin(VkCommandBufferBeginInfo info);
  VkResult end();
  /// Calls `record` with the recording, and then with any twin.
  void for_each(const auto& record) const {
    record(*recording);
    if (!twin) return;
    const Stall stall;
    record(*twin);
  }
  void mirror(const Issue& issue) const {
    for_each([&](const Recording& each) { issue(each.handle()); });
  }
  /// `state` needs only what the command itself says.
  void dispatch(const Issue& issue, DispatchState state);
  void execute(std::span<const VkCommandBuffer> secondaries);
};

}  // namespace vkbench::profile::layer
