#include "vulkan/counters.hpp"
#include "vulkan/image.hpp"
#include "vulkan/physical_device.hpp"
#include "vulkan/recording.hpp"

namespace vkbench::vulkan {
namespace {

class VulkanDevice final : public Device {
 public:
  explicit VulkanDevice(std::shared_ptr<Context> context) : context_(std::move(context)) {}

  const DeviceInfo& info() const override { return context_->physical().info(); }

  std::shared_ptr<Storage> allocate(const program::BufferType& type) override {
    return context_->guarded("allocating memory",
                             [&] { return context_->make<DeviceStorage>(transfers_, type); });
  }

  std::shared_ptr<Storage> allocate_image(const program::ImageType& type) override {
    return context_->guarded("allocating an image",
                             [&] { return context_->make<ImageStorage>(transfers_, type); });
  }

  Placement placement_of(const Storage& buffer) const override {
    return describe_memory_type(context_->physical(),
                                dynamic_cast<const DeviceStorage&>(buffer).memory_type());
  }

  std::uint64_t address_of(const Storage& buffer) const override {
    return context_->device().getBufferAddressKHR(
               {dynamic_cast<const DeviceStorage&>(buffer).buffer()}) +
           program::guard_bytes;
  }

  std::shared_ptr<Recording> record(std::span<const program::Step> steps, Resources resources,
                                    RecordingMode mode) override {
    return context_->guarded("recording commands", [&] {
      return context_->make<VulkanRecording>(pipelines_, steps, resources, mode);
    });
  }

  std::uint64_t dropped_submissions() const override { return context_->dropped_submissions(); }

  CounterReadings read_counters(std::span<const std::uint32_t> counters,
                                std::span<const program::Steps> submissions, Resources resources,
                                const std::function<void()>& before_pass) override {
    return context_->guarded("reading counters", [&] {
      return context_->make<CounterQuery>(pipelines_, counters, submissions, resources)
          ->collect(before_pass);
    });
  }

  void compile_ahead(const program::Pipeline& pipeline) override {
    try {
      pipelines_->get(pipeline);
    } catch (const vk::SystemError& error) {
      throw DeviceError(describe_failure(error));
    }
  }

  void finish_compiling(std::span<const program::Step> steps, Resources resources) override {
    if (!program::quirks_of(info()).compiles_on_dispatch) return;
    for (program::Step step : steps) {
      auto* dispatch = std::get_if<program::Dispatch>(&step.command);
      if (dispatch == nullptr) continue;
      dispatch->groups = 0;
      context_->guarded("recording commands", [&] {
        Encoder encoder(*context_, pipelines_, {&step, 1}, resources);
        encoder.encode(step);
        encoder.commands().end();
        const os::Watched watched = watch_driver_compiling(*dispatch->pipeline);
        context_->run_to_compile(*encoder.commands());
      });
    }
  }

  std::vector<ShaderStat> shader_stats(const program::Pipeline& pipeline) override {
    return context_->guarded("reading a shader's statistics",
                             [&] { return compile_for_statistics(*context_, pipeline); });
  }

 private:
  std::shared_ptr<Context> context_;
  std::shared_ptr<Pipelines> pipelines_ = context_->make<Pipelines>();
  std::shared_ptr<HostTransfers> transfers_ = context_->make<HostTransfers>();
};

}  // namespace

std::unique_ptr<Device> open_device(std::shared_ptr<const PhysicalDevice> physical,
                                    Nanoseconds timeout) {
  const os::Watched watched(os::ExternalCode::driver, "opening the device");
  try {
    const auto close = [](Context* context) {
      const os::Watched closing(os::ExternalCode::driver, "closing the device");
      delete context;
    };
    return std::make_unique<VulkanDevice>(
        std::shared_ptr<Context>(new Context(std::move(physical), timeout), close));
  } catch (const vk::SystemError& error) {
    throw DeviceError("cannot open the device: " + describe_failure(error));
  }
}

}  // namespace vkbench::vulkan
