#pragma once

#include <functional>
#include <map>
#include <memory>

#include "harness/execute/host_storage.hpp"
#include "harness/timing/stopwatch.hpp"
#include "vulkan/gpu.hpp"

namespace vkbench::fake {

/// A discrete GPU with the least limits that Vulkan 1.1 allows, no optional feature, and no
/// timestamps.
inline DeviceInfo modest_gpu() {
  DeviceInfo device;
  device.name = "fake";
  device.type = DeviceType::discrete;
  device.api_version = "1.1.0";
  device.memory_bytes = GiB;
  device.subgroup_size = 32;
  device.limits = {.workgroup_invocations = 128,
                   .workgroup_size = {128, 128, 64},
                   .workgroup_count = {65535, 65535, 65535},
                   .shared_memory_bytes = 16 * KiB,
                   .push_constant_bytes = 128,
                   .storage_buffers = 4,
                   .storage_buffer_bytes = 128 * MiB,
                   .allocation_bytes = GiB,
                   .uniform_buffers = 12,
                   .uniform_buffer_bytes = 16 * KiB,
                   .descriptor_sets = 4};
  return device;
}

/// Vulkan with one device, on which each submission takes 10 ms of a time that passes in no other
/// way. It carries out copies. A dispatch does only what `on_dispatch` makes it do.
class Vulkan final : public vulkan::Instance, public harness::Stopwatch {
 public:
  DeviceInfo& info() { return devices_.front(); }
  std::uint64_t allocated_bytes() const { return allocated_; }
  std::uint64_t most_allocated_bytes() const { return most_allocated_; }
  void on_dispatch(std::function<void(const program::Dispatch&, vulkan::Resources)> action) {
    on_dispatch_ = std::move(action);
  }

  void report(const std::string& shader, ShaderStat stat) {
    shader_stats_[shader].push_back(std::move(stat));
  }

  Nanoseconds now() override { return now_; }
  void sleep(Nanoseconds duration) override { now_ += duration; }

  const std::vector<DeviceInfo>& devices() const override { return devices_; }
  std::vector<CounterInfo> counters(std::uint32_t /*device*/) const override { return {}; }
  vulkan::ValidationLog validation() const override { return {}; }
  std::shared_ptr<vulkan::Device> open(std::uint32_t /*device*/, Nanoseconds /*timeout*/) override {
    return std::make_unique<Device>(*this);
  }

 private:
  class Recording final : public vulkan::Recording {
   public:
    Recording(Vulkan& vulkan, std::span<const program::Step> steps, vulkan::Resources resources)
        : vulkan_(&vulkan),
          steps_(steps.begin(), steps.end()),
          resources_(resources.begin(), resources.end()) {}

    std::string wait_name() const override { return "fake"; }
    vulkan::Completion run() override {
      for (const program::Step& step : steps_) {
        if (const auto* copy = std::get_if<program::Copy>(&step.command)) carry_out(*copy);
        if (const auto* dispatch = std::get_if<program::Dispatch>(&step.command))
          vulkan_->on_dispatch_(*dispatch, resources_);
      }
      constexpr std::chrono::milliseconds took(10);
      vulkan_->sleep(took);
      return {{}, std::chrono::steady_clock::time_point(took)};
    }

   private:
    void carry_out(const program::Copy& copy) const {
      Bytes bytes(copy.from.size);
      resources_[copy.from.index]->read(program::guard_bytes + copy.from.offset, bytes);
      resources_[copy.to.index]->write(program::guard_bytes + copy.to.offset, bytes);
    }

    Vulkan* vulkan_;
    program::Steps steps_;
    std::vector<std::shared_ptr<Storage>> resources_;
  };

  class Device final : public vulkan::Device {
   public:
    explicit Device(Vulkan& vulkan) : vulkan_(&vulkan) {}

    const DeviceInfo& info() const override { return vulkan_->info(); }
    std::shared_ptr<Storage> allocate(const program::BufferType& type) override {
      const std::uint64_t bytes = type.bytes + 2 * program::guard_bytes;
      vulkan_->allocated_ += bytes;
      vulkan_->most_allocated_ = std::max(vulkan_->most_allocated_, vulkan_->allocated_);
      return {new harness::HostStorage(bytes), [vulkan = vulkan_, bytes](Storage* storage) {
                vulkan->allocated_ -= bytes;
                delete storage;
              }};
    }
    std::shared_ptr<Storage> allocate_image(const program::ImageType& /*type*/) override {
      throw Unsupported("no images");
    }
    Placement placement_of(const Storage& /*buffer*/) const override { return {}; }
    std::uint64_t address_of(const Storage& /*buffer*/) const override {
      throw Unsupported("no addresses");
    }
    std::shared_ptr<vulkan::Recording> record(std::span<const program::Step> steps,
                                              vulkan::Resources resources,
                                              vulkan::RecordingMode /*mode*/) override {
      return std::make_shared<Recording>(*vulkan_, steps, resources);
    }
    vulkan::CounterReadings read_counters(std::span<const std::uint32_t> /*counters*/,
                                          std::span<const program::Steps> /*submissions*/,
                                          vulkan::Resources /*resources*/,
                                          const std::function<void()>& /*before_pass*/) override {
      throw Unsupported("no counters");
    }
    std::uint64_t dropped_submissions() const override { return 0; }
    void finish_compiling(std::span<const program::Step> /*steps*/,
                          vulkan::Resources /*resources*/) override {}
    void compile_ahead(const program::Pipeline& /*pipeline*/) override {}
    std::vector<ShaderStat> shader_stats(const program::Pipeline& pipeline) override {
      return vulkan_->shader_stats_[pipeline.name];
    }

   private:
    Vulkan* vulkan_;
  };

  std::vector<DeviceInfo> devices_{modest_gpu()};
  std::function<void(const program::Dispatch&, vulkan::Resources)> on_dispatch_ = [](auto&&...) {};
  std::map<std::string, std::vector<ShaderStat>> shader_stats_;
  Nanoseconds now_{};
  std::uint64_t allocated_ = 0;
  std::uint64_t most_allocated_ = 0;
};

}  // namespace vkbench::fake
