#include "vulkan/encoder.hpp"

#include <algorithm>

#include "base/overloaded.hpp"
#include "vulkan/image.hpp"

namespace vkbench::vulkan {

Encoder::Encoder(Context& context, std::shared_ptr<Pipelines> pipelines,
                 std::span<const program::Step> steps, Resources resources)
    : context_(&context),
      pipelines_(std::move(pipelines)),
      resources_(resources.begin(), resources.end()),
      commands_(context.begin_commands()) {
  std::uint32_t sets = 0;
  std::map<program::DescriptorType, std::uint32_t> counts;
  for (const program::Step& step : steps) {
    const auto* dispatch = std::get_if<program::Dispatch>(&step.command);
    stages_ |= dispatch != nullptr ? vk::PipelineStageFlagBits::eComputeShader
                                   : vk::PipelineStageFlagBits::eTransfer;
    if (dispatch == nullptr) continue;
    if (dispatch->indirect) stages_ |= vk::PipelineStageFlagBits::eDrawIndirect;
    const program::Pipeline& pipeline = *dispatch->pipeline;
    const auto& compiled = *used_pipelines_.insert(pipelines_->get(pipeline)).first;
    sets += static_cast<std::uint32_t>(compiled->set_layouts().size());
    for (const program::DescriptorSlot& slot : pipeline.key.slots) counts[slot.type] += slot.count;
  }
  std::vector<vk::DescriptorPoolSize> sizes;
  sizes.reserve(counts.size());
  for (const auto& [type, count] : counts) sizes.emplace_back(descriptor_type(type), count);
  if (sets > 0) descriptors_ = context.device().createDescriptorPool({{}, sets, sizes});
}

void Encoder::encode(const program::Step& step) {
  if (std::exchange(started_, true) && step.order == Order::after_barrier)
    record_barrier(commands_, stages_, stages_);
  std::visit([&](const auto& command) { encode_command(command); }, step.command);
}

void Encoder::encode_command(const program::Dispatch& dispatch) {
  const CompiledPipeline& pipeline = *pipelines_->get(*dispatch.pipeline);
  if (std::exchange(bound_, &pipeline) != &pipeline)
    commands_.bindPipeline(vk::PipelineBindPoint::eCompute, pipeline.handle());
  if (!dispatch.descriptors.empty()) bind_descriptors(pipeline, dispatch);
  if (!dispatch.push.empty())
    commands_.pushConstants<std::uint32_t>(pipeline.layout(), vk::ShaderStageFlagBits::eCompute, 0,
                                           dispatch.push);
  launch(dispatch);
}

void Encoder::encode_command(const program::Copy& copy) const {
  const vk::DescriptorBufferInfo from = locate(copy.from);
  const vk::DescriptorBufferInfo to = locate(copy.to);
  commands_.copyBuffer(from.buffer, to.buffer, vk::BufferCopy(from.offset, to.offset, from.range));
}

void Encoder::encode_command(const program::Fill& fill) const {
  const vk::DescriptorBufferInfo place = locate(fill.range);
  commands_.fillBuffer(place.buffer, place.offset, place.range, fill.word);
}

void Encoder::encode_command(const program::ImageCopy& copy) const {
  storage<ImageStorage>(copy.resource).record_copy(commands_, copy.direction);
}

void Encoder::bind_descriptors(const CompiledPipeline& pipeline,
                               const program::Dispatch& dispatch) {
  std::vector<vk::DescriptorSet> sets;
  for (vk::raii::DescriptorSet& set :
       vk::raii::DescriptorSets(context_->device(), {*descriptors_, pipeline.set_layouts()}))
    sets.push_back(set.release());  // The pool frees them
  auto descriptor = dispatch.descriptors.begin();
  for (const program::DescriptorSlot& slot : dispatch.pipeline->key.slots)
    for (std::uint32_t element = 0; element < slot.count; ++element)
      write_descriptor({sets[slot.set], slot.binding, element, 1, descriptor_type(slot.type)},
                       *descriptor++);
  commands_.bindDescriptorSets(vk::PipelineBindPoint::eCompute, pipeline.layout(), 0, sets, {});
}

void Encoder::write_descriptor(vk::WriteDescriptorSet write,
                               const program::Descriptor& descriptor) const {
  vk::DescriptorBufferInfo buffer;
  vk::BufferView texels;
  vk::DescriptorImageInfo image({}, {}, vk::ImageLayout::eGeneral);
  const Overloaded describe{
      [&](const program::TexelBuffer& bound) {
        texels = storage<DeviceStorage>(bound.resource).texels(bound.offset, bound.size);
      },
      [&](const program::Image& bound) {
        image.imageView = storage<ImageStorage>(bound.resource).view(bound.level);
        if (bound.sampler) image.sampler = pipelines_->get(*bound.sampler);
      },
      [&](const program::Sampler& sampler) { image.sampler = pipelines_->get(sampler); },
      [&](const Buffer& bound) { buffer = locate(bound); }};
  std::visit(describe, descriptor);
  // The driver reads only the one that the descriptor's type calls for.
  write.setPBufferInfo(&buffer).setPTexelBufferView(&texels).setPImageInfo(&image);
  context_->device().updateDescriptorSets(write, {});
}

void Encoder::launch(const program::Dispatch& dispatch) const {
  if (dispatch.groups == 0) return commands_.dispatch(0, 0, 0);
  const std::uint64_t end = dispatch.first_group + dispatch.groups;
  const Extent& grid = dispatch.grid;
  const std::uint64_t row = grid[0];
  const std::uint64_t plane = row * grid[1];
  // Only a whole dispatch can take its grid from the device.
  if (dispatch.indirect && dispatch.groups == dispatch.groups_in_grid()) {
    const vk::DescriptorBufferInfo place = locate(*dispatch.indirect);
    return commands_.dispatchIndirect(place.buffer, place.offset);
  }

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

vk::DescriptorBufferInfo Encoder::locate(const Buffer& range) const {
  return {storage<DeviceStorage>(range.index).buffer(), program::guard_bytes + range.offset,
          range.size};
}

}  // namespace vkbench::vulkan
