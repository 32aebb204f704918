#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "data/storage.hpp"
#include "program/program.hpp"
#include "vkbench/probe.hpp"

// All that the rest of vkbench knows of Vulkan. Any call may throw DeviceError.
namespace vkbench::vulkan {

/// The device is lost, or may still be running work that has timed out. In that case nothing that
/// it holds is destroyed. The process must end, and without running the driver's exit handlers.
struct DeviceLost : DeviceError {
  explicit DeviceLost(const std::string& cause, bool timed_out = false)
      : DeviceError(cause), hung(timed_out) {}

  bool hung;
};

inline constexpr const char* dropped_work_text =
    "the device reported work as complete without running it; see the kernel log (dmesg) for a GPU "
    "reset, or try another driver";

/// What the resource indices in steps stand for, each from Device::allocate.
using Resources = std::span<const std::shared_ptr<Storage>>;

struct Completion {
  std::chrono::steady_clock::time_point submitted;
  std::chrono::steady_clock::time_point completed;
  /// Raw timestamps: the start, the start of each later pass, and the end. Empty if there are none.
  std::vector<std::uint64_t> ticks{};
};

struct RecordingMode {
  Wait wait = Wait::fence;
  bool timestamps = false;
  bool for_host = false;  ///< It is not complete until the host may read what it wrote
};

/// A command buffer and the way that it is waited for.
class Recording {
 public:
  virtual ~Recording() = default;
  virtual Completion run() = 0;
  /// How the host waits for the work, such as "polled event".
  virtual std::string wait_name() const = 0;
};

struct CounterReadings {
  std::vector<Value> values;
  std::uint32_t passes = 0;
};

class Device {
 public:
  virtual ~Device() = default;
  virtual const DeviceInfo& info() const = 0;
  /// Allocates a buffer with guard bytes at both ends, which the offsets in steps do not count.
  virtual std::shared_ptr<Storage> allocate(const program::BufferType& type) = 0;
  virtual std::shared_ptr<Storage> allocate_image(const program::ImageType& type) = 0;
  /// The memory type and heap of a buffer. The placement's name is left empty.
  virtual Placement placement_of(const Storage& buffer) const = 0;
  /// The device address of the content of a buffer that was allocated as `addressed`.
  virtual std::uint64_t address_of(const Storage& buffer) const = 0;
  virtual std::shared_ptr<Recording> record(std::span<const program::Step> steps,
                                            Resources resources, RecordingMode mode) = 0;
  /// How many submissions the device has reported as complete without running them. Nothing that
  /// was written, read or timed while this rose can be trusted.
  virtual std::uint64_t dropped_submissions() const = 0;

  /// Runs `submissions` once for each pass that the counters need, calling `before_pass` first.
  /// Throws Unsupported if the profiling lock cannot be had.
  virtual CounterReadings read_counters(std::span<const std::uint32_t> counters,
                                        std::span<const program::Steps> submissions,
                                        Resources resources,
                                        const std::function<void()>& before_pass) = 0;
  /// Compiles a pipeline now, so that recording need not wait. Any thread may call it, at any time.
  virtual void compile_ahead(const program::Pipeline& pipeline) = 0;
  /// Has the driver finish compiling the shaders of `steps`, so that no time-out for running them
  /// has to cover that. No workgroup runs.
  virtual void finish_compiling(std::span<const program::Step> steps, Resources resources) = 0;
  /// The compiler's statistics. The device must have the feature pipelineExecutableInfo.
  virtual std::vector<ShaderStat> shader_stats(const program::Pipeline& pipeline) = 0;
};

struct ValidationLog {
  std::uint64_t errors = 0;
  std::vector<std::string> first_messages;
};

class Instance {
 public:
  virtual ~Instance() = default;
  /// The physical devices. There is always at least one.
  virtual const std::vector<DeviceInfo>& devices() const = 0;
  /// A device's hardware counters; none without VK_KHR_performance_query.
  virtual std::vector<CounterInfo> counters(std::uint32_t device) const = 0;
  /// `timeout` bounds every wait for the device. Opening one that is open gives the same one.
  virtual std::shared_ptr<Device> open(std::uint32_t device, Nanoseconds timeout) = 0;
  virtual ValidationLog validation() const = 0;
};

/// The headers that vkbench was built with, such as "Vulkan headers 1.3.239".
std::string headers_version();

struct InstanceOptions {
  bool validate = false;  ///< Under the Khronos validation layer
  bool counters = false;  ///< Each device uses a queue that has them, though it may be a slower one
  bool robust = false;    ///< Each device bounds every access to a buffer, which can cost time
};

/// Opens the Vulkan loader. That is slow, so every call gives the same instance while it lives.
std::shared_ptr<Instance> load_vulkan(InstanceOptions options);
/// Turns off NVIDIA's shader cache. A process that compiles a great many shaders, each for one use,
/// would overflow it, and it then takes minutes to close. Call this before `load_vulkan`.
void bypass_shader_disk_cache();

}  // namespace vkbench::vulkan
