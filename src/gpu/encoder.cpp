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
  std::uint32_t sets = 0;
  std::uint32_t buffers = 0;
  for (const Step& step : steps) {
    const auto* dispatch = std::get_if<Dispatch>(&step.command);
    stages_ |= dispatch != nullptr ? vk::PipelineStageFlagBits::eComputeShader
                                   : vk::PipelineStageFlagBits::eTransfer;
    if (dispatch == nullptr) continue;
    sets += static_cast<std::uint32_t>(pipelines_->get(*dispatch).set_layouts().size());
    buffers += static_cast<std::uint32_t>(dispatch->buffers.size());
  }
  const std::array sizes{vk::DescriptorPoolSize(vk::DescriptorType::eStorageBuffer, buffers),
                         vk::DescriptorPoolSize(vk::DescriptorType::eUniformBuffer, buffers)};
  if (buffers > 0) descriptors_ = context.device().createDescriptorPool({{}, sets, sizes});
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
  if (!dispatch.buffers.empty()) bind_buffers(pipeline, dispatch);
  if (!dispatch.push.empty())
    commands_.pushConstants<std::uint32_t>(pipeline.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                           dispatch.push);
  launch(dispatch);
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

void Encoder::bind_buffers(const Pipeline& pipeline, const Dispatch& dispatch) {
  std::vector<vk::DescriptorSet> sets;
  for (vk::raii::DescriptorSet& set :
       vk::raii::DescriptorSets(context_->device(), {*descriptors_, pipeline.set_layouts()}))
    sets.push_back(set.release());  // The pool frees them
  for (std::uint32_t buffer = 0; buffer < dispatch.buffers.size(); ++buffer) {
    const Slot slot = dispatch.shader.slot(buffer);
    const vk::DescriptorBufferInfo place = locate(dispatch.buffers[buffer]);
    context_->device().updateDescriptorSets(
        vk::WriteDescriptorSet(sets[slot.set], slot.binding, 0, 1, descriptor_type(slot), nullptr,
                               &place),
        {});
  }
  commands_.bindDescriptorSets(vk::PipelineBindPoint::eCompute, pipeline.layout(), 0, sets, {});
}

void Encoder::launch(const Dispatch& dispatch) const {
  const std::uint64_t end = dispatch.first_group + dispatch.groups;
  // A line that passes the device's limit goes in rows, as group.glsl expects.
  const std::uint64_t line =
      end <= context_->physical().info().limits.workgroup_count[0] ? end : 65535;
  const Extent grid = dispatch.grid.value_or(Extent{line, ceil_div(end, line), 1});
  const std::uint64_t row = grid[0];
  const std::uint64_t plane = row * grid[1];

  // The fewest boxes that hold these workgroups and no other.
  const auto u32 = [](std::uint64_t value) { return static_cast<std::uint32_t>(value); };
  for (std::uint64_t next = dispatch.first_group; next < end;) {
    const std::uint64_t left = end - next;
    const std::uint64_t x = next % row;
    const std::uint64_t y = next % plane / row;
    const std::uint64_t width = std::min(row - x, left);
    const std::uint64_t height = width == row ? std::min(grid[1] - y, left / row) : 1;
    const std::uint64_t depth = width * height == plane ? left / plane : 1;
    if (next == 0)
      commands_.dispatch(u32(width), u32(height), u32(depth));
    else
      commands_.dispatchBase(u32(x), u32(y), u32(next / plane), u32(width), u32(height),
                             u32(depth));
    next += width * height * depth;
  }
}

vk::DescriptorBufferInfo Encoder::locate(const Buffer& buffer) const {
  return {dynamic_cast<const DeviceStorage&>(*buffers_.at(buffer.index)).buffer(),
          origin_ + buffer.offset, buffer.size};
}

}  // namespace vkbench::gpu
