#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

namespace client {

using Commands = vk::raii::CommandBuffer;
using Record = std::function<void(const Commands&)>;
using Type = vk::DescriptorType;

/// The device lacks what a scenario needs.
struct Lacking : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Buffer {
  vk::raii::DeviceMemory memory;
  vk::raii::Buffer handle;
  std::span<std::uint32_t> words;

  vk::DescriptorBufferInfo all() const { return {*handle, 0, VK_WHOLE_SIZE}; }
};

struct Image {
  vk::raii::DeviceMemory memory;
  vk::raii::Image handle;
  vk::raii::ImageView view;
};

struct KernelOptions {
  std::string name{};
  std::vector<vk::DescriptorSetLayoutBinding> bindings{
      {0, Type::eStorageBuffer, 1, vk::ShaderStageFlagBits::eCompute},
      {1, Type::eStorageBuffer, 1, vk::ShaderStageFlagBits::eCompute}};
  vk::DescriptorSetLayoutCreateFlags flags{};
  std::vector<std::uint32_t> constants{};
  std::uint32_t subgroup_size = 0;
};

struct Kernel {
  vk::raii::DescriptorSetLayout set_layout;
  vk::raii::PipelineLayout layout;
  vk::raii::Pipeline pipeline;

  /// Binds it, and gives it the push constants of scale.comp.
  void bind(const Commands& commands, vk::DescriptorSet set, std::uint32_t count,
            std::span<const std::uint32_t> dynamic_offsets = {}) const;
};

/// A device with all of its features on, and a queue for each that it has.
class Gpu {
 public:
  explicit Gpu(bool robust = false);

  /// It holds values that depend on `seed`, or zeros if that is 0.
  Buffer buffer(std::size_t words, std::uint32_t seed = 0,
                vk::BufferUsageFlags usage = vk::BufferUsageFlagBits::eStorageBuffer) const;
  /// It has sides of 16.
  Image image(vk::Format format, vk::ImageUsageFlags usage, std::uint32_t levels = 1) const;
  vk::raii::ShaderModule module(const std::string& shader) const;
  Kernel kernel(const std::string& shader, const KernelOptions& options = {}) const;
  /// A set whose first bindings are those buffers. It lasts as long as the device.
  vk::DescriptorSet set(const Kernel& kernel, const std::vector<vk::DescriptorBufferInfo>& buffers,
                        Type type = Type::eStorageBuffer) const;
  void name(vk::ObjectType type, std::uint64_t handle, const std::string& name) const;

  vk::raii::CommandPool command_pool(std::uint32_t family = 0) const;
  Commands record(const Record& record, vk::CommandBufferUsageFlags flags = {},
                  vk::CommandBufferLevel level = vk::CommandBufferLevel::ePrimary,
                  const vk::raii::CommandPool* from = nullptr) const;
  /// Submits them as one batch, and waits.
  void run(const std::vector<vk::CommandBuffer>& commands) const;
  void run(const Record& commands) const;

  vk::raii::Context loader;
  vk::raii::Instance instance{nullptr};
  vk::raii::PhysicalDevice physical{nullptr};
  vk::PhysicalDeviceVulkan12Features features12;
  vk::PhysicalDeviceVulkan13Features features13;
  bool pushes_descriptors = false;
  vk::raii::Device device{nullptr};
  std::vector<vk::raii::Queue> queues;
  vk::raii::CommandPool pool{nullptr};
  vk::raii::DescriptorPool descriptors{nullptr};

 private:
  void open_device(bool robust);
  vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs, bool is_addressed) const;
};

/// Waits for all earlier work, and lets later work and the host see what it wrote.
void barrier(const Commands& commands);
/// Prints a checksum, by which a test sees that profiling changed no answer.
void print_sum(std::span<const std::uint32_t> words);
void require(bool holds, const char* what);

/// Each is given the number on the command line, which most take as a count of repeats.
using Scenarios = std::map<std::string, std::function<void(std::uint32_t)>>;
Scenarios submitting_scenarios();
Scenarios binding_scenarios();
Scenarios image_scenarios();

/// scale.comp, with an input and an output of its own.
struct Scale {
  static constexpr std::uint32_t count = 1024;
  static constexpr std::uint32_t groups = count / 64;

  explicit Scale(const Gpu& gpu, const KernelOptions& options = {"scale"},
                 const std::string& shader = "scale")
      : kernel(gpu.kernel(shader, options)),
        x(gpu.buffer(count, 1)),
        y(gpu.buffer(count)),
        set(gpu.set(kernel, {x.all(), y.all()})) {}

  /// Binds and dispatches it, with a barrier after.
  void operator()(const Commands& commands, std::uint32_t grid = groups) const {
    kernel.bind(commands, set, count);
    commands.dispatch(grid, 1, 1);
    barrier(commands);
  }

  Kernel kernel;
  Buffer x;
  Buffer y;
  vk::DescriptorSet set;
};

}  // namespace client
