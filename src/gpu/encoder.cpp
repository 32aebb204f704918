#include "gpu/encoder.hpp"

#include <algorithm>

#include "gpu/memory.hpp"

namespace vkbench::gpu {

Encoder::Encoder(Context& context, std::shared_ptr<Pipelines> pipelines,
                 std::span<const Step> steps, const Bindings& bindings)
    : context_(&context),
      pipelines_(std::move(pipelines)),
      buffers_(bindings.buffers.begin(), bindings.buffers.end()),
      origin_(bindings.origin),
      commands_(context.begin_commands()) {
  vk::DescriptorPoolSize size(vk::DescriptorType::eStorageBuffer, 0);
  for (const Step& step : steps) {
    const auto* dispatch = std::get_if<Dispatch>(&step.command);
    stages_ |= dispatch != nullptr ? vk::PipelineStageFlagBits::eComputeShader
                                   : vk::PipelineStageFlagBits::eTransfer;
    if (dispatch != nullptr)
      size.descriptorCount += static_cast<std::uint32_t>(dispatch->buffers.size());
  }
  if (size.descriptorCount > 0)
    descriptors_ =
        context.device().createDescriptorPool({{}, static_cast<std::uint32_t>(steps.size()), size});
}

void Encoder::encode(const Step& step) {
  if (std::exchange(started_, true) && step.order == Order::after_barrier)
    record_barrier(commands_, stages_, stages_);
  std::visit([&](const auto& command) { encode_command(command); }, step.command);
}

void Encoder::encode_command(const Dispatch& dispatch) {
  const Pipeline& pipeline = pipelines_->get(dispatch);
  if (std::exchange(bound_, &pipeline) != &pipeline)
    commands_.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline.handle());
  if (!dispatch.buffers.empty()) bind_buffers(pipeline, dispatch.buffers);
  if (!dispatch.push.empty())
    commands_.pushConstants<std::uint32_t>(pipeline.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                           dispatch.push);
  launch(dispatch.first_group, dispatch.groups);
}

void Encoder::encode_command(const Copy& copy) const {
  const vk::DescriptorBufferInfo from = locate(copy.from);
  const vk::DescriptorBufferInfo to = locate(copy.to);
  commands_.copyBuffer(from.buffer, to.buffer, vk::BufferCopy(from.offset, to.offset, from.range));
}

void Encoder::encode_command(const Fill& fill) const {
  const vk::DescriptorBufferInfo place = locate(fill.buffer);
  commands_.fillBuffer(place.buffer, place.offset, place.range, fill.word);
}

void Encoder::bind_buffers(const Pipeline& pipeline, std::span<const Buffer> buffers) {
  const vk::DescriptorSetLayout layout = pipeline.set_layout();
  // Released, because the pool frees its sets.
  const vk::DescriptorSet set =
      vk::raii::DescriptorSets(context_->device(), {*descriptors_, layout}).front().release();
  for (std::uint32_t binding = 0; binding < buffers.size(); ++binding) {
    const vk::DescriptorBufferInfo place = locate(buffers[binding]);
    context_->device().updateDescriptorSets(
        vk::WriteDescriptorSet(set, binding, 0, 1, vk::DescriptorType::eStorageBuffer, nullptr,
                               &place),
        {});
  }
  commands_.bindDescriptorSets(vk::PipelineBindPoint::eCompute, pipeline.layout(), 0, set, {});
}

void Encoder::launch(std::uint64_t first, std::uint64_t count) const {
  const auto rectangle = [&](std::uint64_t x, std::uint64_t y, std::uint64_t width,
                             std::uint64_t height) {
    const auto u32 = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
    if (x == 0 && y == 0)
      commands_.dispatch(u32(width), u32(height), 1);
    else
      commands_.dispatchBase(u32(x), u32(y), 0, u32(width), u32(height), 1);
  };
  const std::uint64_t end = first + count;
  if (end <= context_->physical().info().limits.workgroup_count[0])
    return rectangle(first, 0, count, 1);

  // Workgroups past the limit go in rows, as group.glsl expects, and none is spare.
  constexpr std::uint64_t row = 65535;
  while (first < end) {
    const std::uint64_t x = first % row;
    const std::uint64_t width = std::min(row - x, end - first);
    const std::uint64_t height = width == row ? (end - first) / row : 1;
    rectangle(x, first / row, width, height);
    first += width * height;
  }
}

vk::DescriptorBufferInfo Encoder::locate(const Buffer& buffer) const {
  return {dynamic_cast<const DeviceStorage&>(*buffers_.at(buffer.index)).buffer(),
          origin_ + buffer.offset, buffer.size};
}

}  // namespace vkbench::gpu
