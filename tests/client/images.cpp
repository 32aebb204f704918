// Kernels that use images, and kernels among draws.
#include "gpu.hpp"

namespace client {
namespace {

using ImageUse = vk::ImageUsageFlagBits;
using Layout = vk::ImageLayout;
constexpr auto rgba = vk::Format::eR8G8B8A8Unorm;
constexpr auto colour = vk::ImageAspectFlagBits::eColor;

void change_layout(const Commands& commands, const Image& image, Layout from, Layout to) {
  using Access = vk::AccessFlagBits;
  constexpr auto all = vk::PipelineStageFlagBits::eAllCommands;
  commands.pipelineBarrier(all, all, {}, {}, {},
                           {{Access::eMemoryWrite,
                             Access::eMemoryRead | Access::eMemoryWrite,
                             from,
                             to,
                             VK_QUEUE_FAMILY_IGNORED,
                             VK_QUEUE_FAMILY_IGNORED,
                             *image.handle,
                             {colour, 0, VK_REMAINING_MIP_LEVELS, 0, 1}}});
}

/// Prints the checksum of an image that is in the general layout.
void print_image(const Gpu& gpu, const Image& image) {
  const Buffer texels = gpu.buffer(256, 0, vk::BufferUsageFlagBits::eTransferDst);
  gpu.run([&](const Commands& commands) {
    commands.copyImageToBuffer(*image.handle, Layout::eGeneral, *texels.handle,
                               {{0, 0, 0, {colour, 0, 0, 1}, {}, {16, 16, 1}}});
    barrier(commands);
  });
  print_sum(texels.words);
}

/// Mip levels, BGRA, a separate and an immutable sampler, a texel buffer and an array of outputs.
/// Only the first output may be copied from, as the program creates them.
void sampled(vk::Format output_format, vk::BorderColor border) {
  using Address = vk::SamplerAddressMode;
  using Use = vk::BufferUsageFlagBits;
  const Gpu gpu;
  const auto sampler = [&](vk::Filter filter, Address address) {
    return vk::raii::Sampler(
        gpu.device, vk::SamplerCreateInfo({}, filter, filter, {}, address, address, address)
                        .setMaxLod(VK_LOD_CLAMP_NONE)
                        .setBorderColor(border));
  };
  const vk::raii::Sampler smooth = sampler(vk::Filter::eLinear, Address::eRepeat);
  const vk::raii::Sampler lens = sampler(vk::Filter::eNearest, Address::eClampToBorder);
  constexpr auto stage = vk::ShaderStageFlagBits::eCompute;
  const Kernel kernel = gpu.kernel("sample", {"sample",
                                              {{0, Type::eCombinedImageSampler, 1, stage},
                                               {1, Type::eSampledImage, 1, stage},
                                               {2, Type::eSampler, stage, *lens},
                                               {3, Type::eUniformTexelBuffer, 1, stage},
                                               {4, Type::eStorageImage, 2, stage}}});
  const Image pyramid = gpu.image(rgba, ImageUse::eSampled | ImageUse::eTransferDst, 2);
  const Image photo =
      gpu.image(vk::Format::eB8G8R8A8Unorm, ImageUse::eSampled | ImageUse::eTransferDst);
  const Image first = gpu.image(output_format, ImageUse::eStorage | ImageUse::eTransferSrc);
  const Image second = gpu.image(output_format, ImageUse::eStorage);
  const Buffer noise = gpu.buffer(1024, 1, Use::eTransferSrc | Use::eUniformTexelBuffer);
  const vk::raii::BufferView weights(gpu.device, {{}, *noise.handle, rgba, 256, 64});

  const vk::DescriptorSet set = gpu.set(kernel, {});
  const vk::DescriptorImageInfo with_sampler(*smooth, *pyramid.view,
                                             Layout::eShaderReadOnlyOptimal);
  const vk::DescriptorImageInfo alone({}, *photo.view, Layout::eShaderReadOnlyOptimal);
  const std::array<vk::DescriptorImageInfo, 2> outputs{
      {{{}, *first.view, Layout::eGeneral}, {{}, *second.view, Layout::eGeneral}}};
  gpu.device.updateDescriptorSets({{set, 0, 0, Type::eCombinedImageSampler, with_sampler},
                                   {set, 1, 0, Type::eSampledImage, alone},
                                   {set, 3, 0, Type::eUniformTexelBuffer, {}, {}, *weights},
                                   {set, 4, 0, Type::eStorageImage, outputs}},
                                  {});
  gpu.run([&](const Commands& commands) {
    for (const Image* image : {&pyramid, &photo}) {
      change_layout(commands, *image, Layout::eUndefined, Layout::eTransferDstOptimal);
      for (std::uint32_t level = 0; level < (image == &pyramid ? 2U : 1U); ++level)
        commands.copyBufferToImage(
            *noise.handle, *image->handle, Layout::eTransferDstOptimal,
            {{1024 * level, 0, 0, {colour, level, 0, 1}, {}, {16U >> level, 16U >> level, 1}}});
      change_layout(commands, *image, Layout::eTransferDstOptimal, Layout::eShaderReadOnlyOptimal);
    }
    for (const Image* image : {&first, &second})
      change_layout(commands, *image, Layout::eUndefined, Layout::eGeneral);
    kernel.bind(commands, set, 0);
    commands.dispatch(2, 2, 1);
    barrier(commands);
  });
  if (output_format == rgba) print_image(gpu, first);
}

vk::raii::Pipeline triangle_pipeline(const Gpu& gpu, vk::PipelineLayout layout) {
  const vk::raii::ShaderModule vertex = gpu.module("triangle-vertex");
  const vk::raii::ShaderModule fragment = gpu.module("triangle-fragment");
  const std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
      {{{}, vk::ShaderStageFlagBits::eVertex, *vertex, "main"},
       {{}, vk::ShaderStageFlagBits::eFragment, *fragment, "main"}}};
  const vk::PipelineVertexInputStateCreateInfo input;
  const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
  const vk::Viewport viewport(0, 0, 16, 16, 0, 1);
  const vk::Rect2D scissor({}, {16, 16});
  const vk::PipelineViewportStateCreateInfo view({}, viewport, scissor);
  const auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
  const vk::PipelineMultisampleStateCreateInfo samples;
  const auto written =
      vk::PipelineColorBlendAttachmentState().setColorWriteMask(vk::ColorComponentFlags(15));
  const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(written);
  const vk::PipelineRenderingCreateInfo formats(0, rgba);
  return {gpu.device, nullptr,
          vk::GraphicsPipelineCreateInfo({}, stages, &input, &assembly, nullptr, &view, &raster,
                                         &samples, nullptr, &blend, nullptr, layout)
              .setPNext(&formats)};
}

/// Each repeat has a heavy kernel between two render passes, and then a light one. The second pass
/// is suspended at the end of one command buffer, and resumed in the next.
void draws(std::uint32_t repeats) {
  using Flag = vk::RenderingFlagBits;
  const Gpu gpu;
  const Scale heavy(gpu, {.name = "heavy", .constants = {3, 20000}});
  const Scale light(gpu, {"light"});
  const Image target = gpu.image(rgba, ImageUse::eColorAttachment | ImageUse::eTransferSrc);
  const vk::raii::Pipeline triangle = triangle_pipeline(gpu, *light.kernel.layout);
  const auto draw = [&](const Commands& commands, vk::RenderingFlags flags) {
    const auto attachment = vk::RenderingAttachmentInfo(*target.view, Layout::eGeneral)
                                .setLoadOp(vk::AttachmentLoadOp::eClear);
    commands.beginRendering({flags, {{}, {16, 16}}, 1, 0, attachment});
    commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *triangle);
    commands.draw(3, 1, 0, 0);
    commands.endRendering();
  };
  const Commands first = gpu.record([&](const Commands& commands) {
    change_layout(commands, target, Layout::eUndefined, Layout::eGeneral);
    heavy.kernel.bind(commands, heavy.set, Scale::count);
    draw(commands, {});
    commands.dispatch(Scale::groups, 1, 1);
    barrier(commands);
    draw(commands, Flag::eSuspending);
  });
  const Commands second = gpu.record([&](const Commands& commands) {
    draw(commands, Flag::eResuming);
    light(commands);
  });
  for (std::uint32_t repeat = 0; repeat < repeats; ++repeat) gpu.run({*first, *second});
  print_sum(heavy.y.words);
  print_image(gpu, target);
}

}  // namespace

Scenarios image_scenarios() {
  constexpr auto zeros = vk::BorderColor::eFloatTransparentBlack;
  return {{"images", [](std::uint32_t /*number*/) { sampled(rgba, zeros); }},
          {"misdeclared", [](std::uint32_t /*number*/) { sampled(vk::Format::eR8Unorm, zeros); }},
          {"white-border",
           [](std::uint32_t /*number*/) { sampled(rgba, vk::BorderColor::eFloatOpaqueWhite); }},
          {"draws", draws}};
}

}  // namespace client
