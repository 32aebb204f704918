// The ways in which a program gives a kernel its buffers.
#include <cstring>
#include <optional>

#include "gpu.hpp"

namespace client {
namespace {

constexpr auto compute_point = vk::PipelineBindPoint::eCompute;
constexpr auto for_pushing = vk::DescriptorSetLayoutCreateFlagBits::ePushDescriptorKHR;

/// Runs one dispatch, of which `bind` does all the binding.
void run_bound(const Gpu& gpu, const Record& bind, std::uint32_t groups = Scale::groups) {
  gpu.run([&](const Commands& commands) {
    bind(commands);
    commands.dispatch(groups, 1, 1);
    barrier(commands);
  });
}

/// The set is a copy of another. The buffer is far larger than the two ranges that are bound.
void copied_set(std::uint32_t /*number*/) {
  const Gpu gpu;
  const Kernel kernel = gpu.kernel("scale-stripped", {.name = "scale", .constants = {7}});
  const Buffer arena = gpu.buffer(1 << 18, 1);
  const vk::DescriptorSet original =
      gpu.set(kernel, {{*arena.handle, 65536, 4096}, {*arena.handle, 512, 4096}});
  const vk::DescriptorSet set = gpu.set(kernel, {});
  gpu.device.updateDescriptorSets({},
                                  {{original, 0, 0, set, 0, 0, 1}, {original, 1, 0, set, 1, 0, 1}});
  run_bound(gpu, [&](const Commands& commands) { kernel.bind(commands, set, Scale::count); });
  print_sum(arena.words);
}

/// The second push changes only the output.
void pushed(std::uint32_t /*number*/) {
  const Gpu gpu;
  require(gpu.pushes_descriptors, "push descriptors");
  const Kernel kernel = gpu.kernel("scale", {.name = "scale", .flags = for_pushing});
  const std::array buffers{gpu.buffer(Scale::count, 1), gpu.buffer(1), gpu.buffer(Scale::count)};
  run_bound(gpu, [&](const Commands& commands) {
    kernel.bind(commands, nullptr, Scale::count);
    for (std::uint32_t index = 0; index < buffers.size(); ++index) {
      const vk::DescriptorBufferInfo info = buffers.at(index).all();
      commands.pushDescriptorSetKHR(compute_point, *kernel.layout, 0,
                                    {{{}, std::min(index, 1U), 0, Type::eStorageBuffer, {}, info}});
    }
  });
  print_sum(buffers.back().words);
}

void templated(bool is_pushed) {
  struct Data {
    std::uint64_t other;
    vk::DescriptorBufferInfo y, x;
  };
  const Gpu gpu;
  require(!is_pushed || gpu.pushes_descriptors, "push descriptors");
  const Kernel kernel = gpu.kernel(
      "scale",
      {.name = "scale", .flags = is_pushed ? for_pushing : vk::DescriptorSetLayoutCreateFlags()});
  const std::array<vk::DescriptorUpdateTemplateEntry, 2> entries{
      {{0, 0, 1, Type::eStorageBuffer, offsetof(Data, x)},
       {1, 0, 1, Type::eStorageBuffer, offsetof(Data, y)}}};
  using Kind = vk::DescriptorUpdateTemplateType;
  const vk::raii::DescriptorUpdateTemplate form(
      gpu.device, {{},
                   entries,
                   is_pushed ? Kind{VK_DESCRIPTOR_UPDATE_TEMPLATE_TYPE_PUSH_DESCRIPTORS_KHR}
                             : Kind::eDescriptorSet,
                   *kernel.set_layout,
                   compute_point,
                   *kernel.layout});
  const Buffer x = gpu.buffer(Scale::count, 1);
  const Buffer y = gpu.buffer(Scale::count);
  const Data data{0, y.all(), x.all()};
  const vk::DescriptorSet set = is_pushed ? nullptr : gpu.set(kernel, {});
  if (set)
    (*gpu.device).updateDescriptorSetWithTemplate(set, *form, data, *gpu.device.getDispatcher());
  run_bound(gpu, [&](const Commands& commands) {
    kernel.bind(commands, set, Scale::count);
    if (is_pushed) commands.pushDescriptorSetWithTemplateKHR(*form, *kernel.layout, 0, data);
  });
  print_sum(y.words);
}

void dynamic_offsets(std::uint32_t /*number*/) {
  const Gpu gpu;
  KernelOptions options{"scale"};
  for (vk::DescriptorSetLayoutBinding& binding : options.bindings)
    binding.descriptorType = Type::eStorageBufferDynamic;
  const Kernel kernel = gpu.kernel("scale", options);
  const Buffer arena = gpu.buffer(8192, 1);
  const vk::DescriptorSet set = gpu.set(
      kernel, {{*arena.handle, 256, 4096}, {*arena.handle, 0, 4096}}, Type::eStorageBufferDynamic);
  run_bound(gpu, [&](const Commands& commands) {
    kernel.bind(commands, set, Scale::count, std::array{1024U, 16384U});
  });
  print_sum(arena.words);
}

/// The output lies within the input's range, past the part that is read.
void overlapping(std::uint32_t /*number*/) {
  const Gpu gpu;
  const Kernel kernel = gpu.kernel("scale", {"scale"});
  const Buffer arena = gpu.buffer(4096, 1);
  const vk::DescriptorSet set =
      gpu.set(kernel, {{*arena.handle, 256, VK_WHOLE_SIZE}, {*arena.handle, 8192, 4096}});
  run_bound(gpu, [&](const Commands& commands) { kernel.bind(commands, set, Scale::count); });
  print_sum(arena.words);
}

/// A buffer that the kernel never reaches is destroyed while the dispatch may be pending.
void addresses(std::uint32_t /*number*/) {
  constexpr auto addressed = vk::BufferUsageFlagBits::eShaderDeviceAddress;
  const Gpu gpu;
  require(gpu.features12.bufferDeviceAddress == VK_TRUE, "addresses");
  const Kernel kernel = gpu.kernel("follow", {"follow", {}});
  const auto address_of = [&](const Buffer& buffer) {
    return gpu.device.getBufferAddress({*buffer.handle});
  };
  const Buffer first = gpu.buffer(Scale::count, 1, addressed);
  const Buffer second = gpu.buffer(2 * Scale::count, 2, addressed);
  const Buffer sums = gpu.buffer(Scale::count + 16, 0, addressed);
  const Buffer table = gpu.buffer(64, 0, addressed);
  std::optional<Buffer> unrelated = gpu.buffer(1 << 18, 3, addressed);
  address_of(*unrelated);
  const std::array terms{address_of(first), address_of(second) + 100};
  std::memcpy(table.words.data(), terms.data(), sizeof terms);
  const Commands commands = gpu.record([&](const Commands& into) {
    into.bindPipeline(compute_point, *kernel.pipeline);
    into.pushConstants<vk::DeviceAddress>(*kernel.layout, vk::ShaderStageFlagBits::eCompute, 0,
                                          {address_of(table), address_of(sums) + 64});
    into.dispatch(Scale::groups, 1, 1);
    barrier(into);
  });
  gpu.queues.front().submit(vk::SubmitInfo({}, {}, *commands));
  unrelated.reset();
  gpu.device.waitIdle();
  print_sum(sums.words);
}

void subgroup_size(std::uint32_t /*number*/) {
  const Gpu gpu;
  const auto limits =
      gpu.physical
          .getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan13Properties>()
          .get<vk::PhysicalDeviceVulkan13Properties>();
  require(static_cast<bool>(limits.requiredSubgroupSizeStages & vk::ShaderStageFlagBits::eCompute),
          "a choice of subgroup size");
  const Scale total(gpu, {.name = "total", .subgroup_size = limits.maxSubgroupSize}, "total");
  gpu.run(std::cref(total));
  print_sum(total.y.words);
}

/// Half of its reads lie past the input's range.
void robust(std::uint32_t /*number*/) {
  const Gpu gpu(true);
  const Scale scale(gpu);
  const vk::DescriptorSet set = gpu.set(scale.kernel, {{*scale.x.handle, 0, 2048}, scale.y.all()});
  run_bound(gpu, [&](const Commands& commands) { scale.kernel.bind(commands, set, Scale::count); });
  print_sum(scale.y.words);
}

/// The output holds the answer already, as it does when a frame repeats.
void repeated_answer(std::uint32_t /*number*/) {
  const Gpu gpu;
  const Scale scale(gpu);
  for (std::uint32_t index = 0; index < Scale::count; ++index)
    scale.y.words[index] = 3 * scale.x.words[index] + 7;
  gpu.run(std::cref(scale));
  print_sum(scale.y.words);
}

/// Its answer varies from run to run, so it prints none.
auto varying(const char* shader, std::uint32_t groups, std::size_t output_words) {
  return [=](std::uint32_t /*number*/) {
    const Gpu gpu;
    const Kernel kernel = gpu.kernel(shader, {shader});
    const Buffer x = gpu.buffer(1 << 18, 1);
    const Buffer y = gpu.buffer(output_words);
    const vk::DescriptorSet set = gpu.set(kernel, {x.all(), y.all()});
    run_bound(gpu, [&](const Commands& commands) { kernel.bind(commands, set, 0); }, groups);
  };
}

void aliased(std::uint32_t /*number*/) {
  const Gpu gpu;
  const Kernel kernel = gpu.kernel("aliased", {"aliased"});
  const Buffer x = gpu.buffer(Scale::count, 1);
  const vk::raii::Buffer y(gpu.device,
                           {{}, 4 * Scale::count, vk::BufferUsageFlagBits::eStorageBuffer});
  y.bindMemory(*x.memory, 0);
  const vk::DescriptorSet set = gpu.set(kernel, {x.all(), {*y, 0, VK_WHOLE_SIZE}});
  run_bound(gpu, [&](const Commands& commands) { kernel.bind(commands, set, 0); });
  print_sum(x.words);
}

/// The input is replaced, and destroyed, between recording and submitting.
void updated_after_binding(std::uint32_t /*number*/) {
  const Gpu gpu;
  require(gpu.features12.descriptorBindingStorageBufferUpdateAfterBind == VK_TRUE, "late updates");
  const Scale scale(
      gpu, {.name = "scale", .flags = vk::DescriptorSetLayoutCreateFlagBits::eUpdateAfterBindPool});
  const auto use_as_input = [&](const vk::DescriptorBufferInfo& info) {
    gpu.device.updateDescriptorSets({{scale.set, 0, 0, Type::eStorageBuffer, {}, info}}, {});
  };
  std::optional<Buffer> first = gpu.buffer(Scale::count, 2);
  use_as_input(first->all());
  const Commands commands = gpu.record(std::cref(scale));
  use_as_input(scale.x.all());
  first.reset();
  gpu.run({*commands});
  print_sum(scale.y.words);
}

/// It asks for a command that the layer cannot know, and reuses its command buffer.
void future_command(std::uint32_t repeats) {
  const Gpu gpu;
  require(gpu.device.getProcAddr("vkCmdFromTheFuture") != nullptr, "a command from the future");
  const Scale scale(gpu);
  const Commands commands = gpu.record(std::cref(scale));
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) gpu.run({*commands});
  print_sum(scale.y.words);
}

}  // namespace

Scenarios binding_scenarios() {
  return {{"copied-set", copied_set},
          {"pushed", pushed},
          {"template", [](std::uint32_t /*number*/) { templated(false); }},
          {"pushed-template", [](std::uint32_t /*number*/) { templated(true); }},
          {"dynamic-offsets", dynamic_offsets},
          {"overlapping", overlapping},
          {"addresses", addresses},
          {"subgroup-size", subgroup_size},
          {"robust", robust},
          {"repeated-answer", repeated_answer},
          {"append", varying("append", 4096, 1 << 18)},
          {"float-sum", varying("sum", 16384, 16)},
          {"aliased", aliased},
          {"updated-after-binding", updated_after_binding},
          {"future-command", future_command}};
}

}  // namespace client
