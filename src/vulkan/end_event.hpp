#pragma once

#include "program/abilities.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {

/// An event that a command buffer sets last. A fence signals even if the commands were dropped, so
/// only this shows that they ran. It does nothing on a device whose events are costly.
class EndEvent {
 public:
  EndEvent(const vk::raii::Device& device, const DeviceInfo& info) {
    if (!program::quirks_of(info).costly_events) event_ = device.createEvent({});
  }

  bool exists() const { return static_cast<bool>(*event_); }
  /// By default the event waits for no work, and so adds the least to a timed span.
  void record(const vk::raii::CommandBuffer& commands,
              vk::PipelineStageFlags after = vk::PipelineStageFlagBits::eTopOfPipe) const {
    if (exists()) commands.setEvent(*event_, after);
  }
  void reset() const {
    if (exists()) event_.reset();
  }
  bool is_unset() const { return exists() && event_.getStatus() != vk::Result::eEventSet; }

 private:
  vk::raii::Event event_{nullptr};
};

}  // namespace vkbench::vulkan
