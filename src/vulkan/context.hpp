#pragma once

#include <memory>
#include <optional>
#include <string>

#include "os/activity.hpp"
#include "program/abilities.hpp"
#include "vulkan/gpu.hpp"
#include "vulkan/physical_device.hpp"
#include "vulkan/watchdog.hpp"

namespace vkbench::vulkan {

/// The cause of a failed Vulkan call, and the remedy.
std::string describe_failure(const vk::SystemError& error);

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

/// A logical device with its one queue. No wait on it is endless.
class Context : public std::enable_shared_from_this<Context> {
 public:
  Context(std::shared_ptr<const PhysicalDevice> physical, Nanoseconds timeout);

  const PhysicalDevice& physical() const { return *physical_; }
  const vk::raii::Device& device() const { return device_; }
  Nanoseconds timeout() const { return timeout_; }

  /// Runs `body`, and turns Vulkan's exceptions into DeviceError. `doing` is for Watched.
  template <class Body>
  auto guarded(std::string_view doing, Body body) {
    if (!failure_.empty()) throw DeviceLost(failure_);
    const os::Watched watched(os::ExternalCode::driver, doing);
    try {
      return body();
    } catch (const vk::DeviceLostError& error) {
      failure_ = describe_failure(error);
      throw DeviceLost(failure_);
    } catch (const vk::SystemError& error) {
      throw DeviceError(describe_failure(error));
    }
  }

  /// Makes an object that is destroyed with its last owner, unless a hung device may be using it.
  template <class T, class... Args>
  std::shared_ptr<T> make(Args&&... args) {
    return {new T(*this, std::forward<Args>(args)...), [self = shared_from_this()](T* object) {
              const os::Watched watched(os::ExternalCode::driver, "freeing what the case used");
              if (!self->kept_alive_) delete object;
            }};
  }

  vk::raii::CommandBuffer begin_commands() const;

  /// Submits `commands`, which must end by setting `end`, and returns once they may be submitted
  /// again.
  Completion run(vk::CommandBuffer commands, const EndEvent& end, Wait wait = Wait::fence);
  /// Submits commands that set no event, and waits on a fence.
  Completion run_and_wait(vk::CommandBuffer commands, const void* submit_chain = nullptr);
  /// Runs commands that only make the driver compile. The worker's parent bounds the wait.
  void run_to_compile(vk::CommandBuffer commands);
  /// See Device::dropped_submissions.
  std::uint64_t dropped_submissions() const { return dropped_submissions_; }

  /// Call it once a submission that ends with `record_host_barrier` is complete.
  void note_host_barrier() { host_sees_all_writes_ = true; }
  bool host_sees_all_writes() const { return host_sees_all_writes_; }

 private:
  Completion run_and_idle(vk::CommandBuffer commands);
  Completion run_and_poll(vk::CommandBuffer commands, const EndEvent& end);
  void spin_on_fence(std::chrono::steady_clock::time_point since);
  [[noreturn]] void time_out();

  std::shared_ptr<const PhysicalDevice> physical_;
  Nanoseconds timeout_;
  vk::raii::Device device_;
  vk::raii::Queue queue_;
  vk::raii::CommandPool pool_;
  vk::raii::Fence fence_;
  std::optional<Watchdog> watchdog_;
  bool host_sees_all_writes_ = true;
  std::uint64_t dropped_submissions_ = 0;
  std::string failure_;
  std::shared_ptr<Context> kept_alive_;
};

void record_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags from,
                    vk::PipelineStageFlags to);
/// Shows the host all that has been written so far, before the stages `then` go on.
void record_host_barrier(const vk::raii::CommandBuffer& commands, vk::PipelineStageFlags then = {});

}  // namespace vkbench::vulkan
