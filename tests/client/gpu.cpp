#include "gpu.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <numeric>

namespace client {
namespace {

constexpr auto compute = vk::ShaderStageFlagBits::eCompute;

/// The device that VKBENCH_DEVICE names, as in the other tests.
vk::raii::PhysicalDevice choose_device(const vk::raii::Instance& instance) {
  const char* wanted = std::getenv("VKBENCH_DEVICE");
  for (vk::raii::PhysicalDevice& each : vk::raii::PhysicalDevices(instance))
    if (wanted == nullptr ||
        std::string(each.getProperties().deviceName.data()).find(wanted) != std::string::npos)
      return std::move(each);
  throw std::runtime_error("no device matches VKBENCH_DEVICE");
}

}  // namespace

Gpu::Gpu(bool robust) {
  const vk::ApplicationInfo application("client", 0, nullptr, 0, VK_API_VERSION_1_3);
  const char* const debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  instance = {loader, vk::InstanceCreateInfo({}, &application, {}, debug_utils)};
  physical = choose_device(instance);
  open_device(robust);
  pool = command_pool();
  std::vector<vk::DescriptorPoolSize> sizes;
  for (int type = 0; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC; ++type)
    sizes.emplace_back(static_cast<Type>(type), 64);
  using Flag = vk::DescriptorPoolCreateFlagBits;
  descriptors = {device, {Flag::eFreeDescriptorSet | Flag::eUpdateAfterBind, 32, sizes}};
}

void Gpu::open_device(bool robust) {
  const auto offered =
      physical.getFeatures2<vk::PhysicalDeviceFeatures2, vk::PhysicalDeviceVulkan12Features,
                            vk::PhysicalDeviceVulkan13Features>();
  vk::PhysicalDeviceFeatures2 features(offered.get<vk::PhysicalDeviceFeatures2>().features,
                                       &features12);
  features12 = offered.get<vk::PhysicalDeviceVulkan12Features>();
  features13 = offered.get<vk::PhysicalDeviceVulkan13Features>();
  features12.setHostQueryReset(VK_FALSE).setImagelessFramebuffer(VK_FALSE).setPNext(&features13);
  features.features.robustBufferAccess = robust ? VK_TRUE : VK_FALSE;
  vk::PhysicalDeviceRobustness2FeaturesEXT zeros(VK_TRUE);
  features13.pNext = robust ? &zeros : nullptr;

  std::vector<const char*> extensions;
  const auto enable = [&](const char* name) {
    for (const vk::ExtensionProperties& each : physical.enumerateDeviceExtensionProperties())
      if (std::string_view(each.extensionName.data()) == name)
        return extensions.emplace_back(name) != nullptr;
    return false;
  };
  pushes_descriptors = enable(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME);
  require(!robust || enable(VK_EXT_ROBUSTNESS_2_EXTENSION_NAME), "robustness2");

  const std::array priorities{1.0F, 1.0F};
  std::vector<vk::DeviceQueueCreateInfo> wanted;
  for (const vk::QueueFamilyProperties& family : physical.getQueueFamilyProperties())
    if (const auto index = static_cast<std::uint32_t>(wanted.size()); index < 2)
      wanted.push_back({{}, index, std::min(family.queueCount, 2 - index), priorities.data()});
  device = {physical, vk::DeviceCreateInfo({}, wanted, {}, extensions, nullptr, &features)};
  for (const vk::DeviceQueueCreateInfo& family : wanted)
    for (std::uint32_t index = 0; index < family.queueCount; ++index)
      queues.emplace_back(device, family.queueFamilyIndex, index);
}

vk::raii::DeviceMemory Gpu::allocate(const vk::MemoryRequirements& needs, bool is_addressed) const {
  const vk::PhysicalDeviceMemoryProperties memory = physical.getMemoryProperties();
  std::uint32_t type = std::countr_zero(needs.memoryTypeBits);
  for (std::uint32_t each = memory.memoryTypeCount; each-- > 0;)
    if ((needs.memoryTypeBits >> each & 1) != 0 &&
        (memory.memoryTypes[each].propertyFlags & vk::MemoryPropertyFlagBits::eHostCoherent))
      type = each;
  const vk::MemoryAllocateFlagsInfo addressed(vk::MemoryAllocateFlagBits::eDeviceAddress);
  return {device, {needs.size, type, is_addressed ? &addressed : nullptr}};
}

Buffer Gpu::buffer(std::size_t words, std::uint32_t seed, vk::BufferUsageFlags usage) const {
  vk::raii::Buffer handle(device, {{}, 4 * words, usage});
  vk::raii::DeviceMemory memory =
      allocate(handle.getMemoryRequirements(),
               static_cast<bool>(usage & vk::BufferUsageFlagBits::eShaderDeviceAddress));
  handle.bindMemory(*memory, 0);
  const std::span mapped(static_cast<std::uint32_t*>(memory.mapMemory(0, VK_WHOLE_SIZE)), words);
  std::ranges::generate(mapped, [&] { return seed = seed == 0 ? 0 : seed * 1664525 + 1013904223; });
  return {std::move(memory), std::move(handle), mapped};
}

Image Gpu::image(vk::Format format, vk::ImageUsageFlags usage, std::uint32_t levels) const {
  vk::raii::Image handle(device, {{},
                                  vk::ImageType::e2D,
                                  format,
                                  {16, 16, 1},
                                  levels,
                                  1,
                                  vk::SampleCountFlagBits::e1,
                                  vk::ImageTiling::eOptimal,
                                  usage});
  vk::raii::DeviceMemory memory = allocate(handle.getMemoryRequirements(), false);
  handle.bindMemory(*memory, 0);
  vk::raii::ImageView view(device,
                           {{},
                            *handle,
                            vk::ImageViewType::e2D,
                            format,
                            {},
                            {vk::ImageAspectFlagBits::eColor, 0, VK_REMAINING_MIP_LEVELS, 0, 1}});
  return {std::move(memory), std::move(handle), std::move(view)};
}

vk::raii::ShaderModule Gpu::module(const std::string& shader) const {
  const std::string path = SHADERS + shader + ".spv";
  std::vector<std::uint32_t> words(std::filesystem::file_size(path) / 4);
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(words.data()), 4 * std::ssize(words));
  return {device, vk::ShaderModuleCreateInfo({}, words)};
}

void Gpu::name(vk::ObjectType type, std::uint64_t handle, const std::string& name) const {
  device.setDebugUtilsObjectNameEXT({type, handle, name.c_str()});
}

Kernel Gpu::kernel(const std::string& shader, const KernelOptions& options) const {
  const bool is_late = options.flags == vk::DescriptorSetLayoutCreateFlagBits::eUpdateAfterBindPool;
  const std::vector<vk::DescriptorBindingFlags> each(
      options.bindings.size(), vk::DescriptorBindingFlagBits::eUpdateAfterBind);
  const vk::DescriptorSetLayoutBindingFlagsCreateInfo late(each);
  vk::raii::DescriptorSetLayout set_layout(
      device, {options.flags, options.bindings, is_late ? &late : nullptr});
  const vk::PushConstantRange push(compute, 0, 16);
  vk::raii::PipelineLayout layout(device, {{}, *set_layout, push});

  std::vector<vk::SpecializationMapEntry> entries;
  entries.reserve(options.constants.size());
  for (std::uint32_t id = 0; id < options.constants.size(); ++id)
    entries.emplace_back(id, 4 * id, 4);
  const vk::SpecializationInfo constants(static_cast<std::uint32_t>(entries.size()), entries.data(),
                                         4 * entries.size(), options.constants.data());
  const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo size(options.subgroup_size);
  const vk::raii::ShaderModule code = module(shader);
  vk::raii::Pipeline pipeline(
      device, nullptr,
      vk::ComputePipelineCreateInfo(
          {},
          {{}, compute, *code, "main", &constants, options.subgroup_size != 0 ? &size : nullptr},
          *layout));
  if (!options.name.empty())
    name(vk::ObjectType::ePipeline,
         std::bit_cast<std::uint64_t>(static_cast<VkPipeline>(*pipeline)), options.name);
  return {std::move(set_layout), std::move(layout), std::move(pipeline)};
}

vk::DescriptorSet Gpu::set(const Kernel& kernel,
                           const std::vector<vk::DescriptorBufferInfo>& buffers, Type type) const {
  const vk::DescriptorSet made =
      vk::raii::DescriptorSets(device, {*descriptors, *kernel.set_layout}).front().release();
  // One write runs on from the first binding into the next.
  if (!buffers.empty()) device.updateDescriptorSets({{made, 0, 0, type, {}, buffers}}, {});
  return made;
}

void Kernel::bind(const Commands& commands, vk::DescriptorSet set, std::uint32_t count,
                  std::span<const std::uint32_t> dynamic_offsets) const {
  commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipeline);
  if (set)
    commands.bindDescriptorSets(
        vk::PipelineBindPoint::eCompute, *layout, 0, set,
        {static_cast<std::uint32_t>(dynamic_offsets.size()), dynamic_offsets.data()});
  commands.pushConstants<float>(*layout, compute, 4, 0.7F);
  commands.pushConstants<std::uint32_t>(*layout, compute, 0, count);
}

vk::raii::CommandPool Gpu::command_pool(std::uint32_t family) const {
  return {device, {vk::CommandPoolCreateFlagBits::eResetCommandBuffer, family}};
}

Commands Gpu::record(const Record& record, vk::CommandBufferUsageFlags flags,
                     vk::CommandBufferLevel level, const vk::raii::CommandPool* from) const {
  Commands commands = std::move(
      vk::raii::CommandBuffers(device, {*(from != nullptr ? *from : pool), level, 1}).front());
  const vk::CommandBufferInheritanceInfo nothing;
  commands.begin({flags, &nothing});
  record(commands);
  commands.end();
  return commands;
}

void Gpu::run(const std::vector<vk::CommandBuffer>& commands) const {
  queues.front().submit(vk::SubmitInfo({}, {}, commands));
  queues.front().waitIdle();
}

void Gpu::run(const Record& commands) const {
  run({*record(commands, vk::CommandBufferUsageFlagBits::eOneTimeSubmit)});
}

void barrier(const Commands& commands) {
  using Access = vk::AccessFlagBits;
  using Stage = vk::PipelineStageFlagBits;
  commands.pipelineBarrier(Stage::eAllCommands, Stage::eAllCommands | Stage::eHost, {},
                           {{Access::eMemoryWrite, Access::eMemoryRead | Access::eMemoryWrite}}, {},
                           {});
}

void print_sum(std::span<const std::uint32_t> words) {
  std::cout << std::accumulate(
                   words.begin(), words.end(), 0U,
                   [](std::uint32_t sum, std::uint32_t word) { return 31 * sum + word; })
            << '\n'
            << std::flush;
}

void require(bool holds, const char* what) {
  if (!holds) throw Lacking(what);
}

}  // namespace client
