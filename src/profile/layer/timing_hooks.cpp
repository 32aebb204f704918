// The commands that take the device's time, or that say what a dispatch is.
#include "profile/layer/command_hook.hpp"

namespace vkbench::profile::layer {
namespace {

template <Work Kind>
struct Timed {
  void operator()(CommandBuffer& commands, const Issue& issue, auto... /*arguments*/) const {
    commands.for_each([&](Recording& each) {
      each.begin_work();
      issue(each.handle());
      each.end_work({.work = Kind, .label = commands.labels.innermost()});
    });
  }
};
constexpr Timed<Work::copy> on_copy;
constexpr Timed<Work::other> on_other_work;

constexpr auto on_dispatch = [](CommandBuffer& commands, const Issue& issue, std::uint32_t x,
                                std::uint32_t y,
                                std::uint32_t z) { commands.dispatch(issue, {.grid = {x, y, z}}); };

constexpr auto on_dispatch_base = [](CommandBuffer& commands, const Issue& issue,
                                     std::uint32_t base_x, std::uint32_t base_y,
                                     std::uint32_t base_z, auto... sides) {
  commands.dispatch(issue, {.grid = {sides...}, .has_base = (base_x | base_y | base_z) != 0});
};

constexpr auto on_dispatch_indirect = [](CommandBuffer& commands, const Issue& issue,
                                         VkBuffer buffer, VkDeviceSize offset) {
  commands.dispatch(issue, {.grid = indirect_grid, .indirect = {buffer, offset, sizeof(Grid)}});
};

constexpr auto on_begin_pass = []<class Info>(CommandBuffer& commands, const Issue& issue,
                                              const Info* info, auto... /*contents*/) {
  commands.for_each([&](Recording& each) {
    if constexpr (std::is_same_v<Info, VkRenderingInfo>)
      each.begin_pass(info->flags);
    else
      each.begin_pass(0);
    issue(each.handle());
  });
};

constexpr auto on_end_pass = [](CommandBuffer& commands, const Issue& issue, auto... /*info*/) {
  commands.mirror(issue);
  commands.for_each([&](Recording& each) { each.end_pass(commands.labels.innermost()); });
};

constexpr auto on_wait = [](CommandBuffer& commands, const Issue& issue, auto... /*events*/) {
  commands.for_each([](Recording& each) { each.begin_wait(); });
  commands.mirror(issue);
};

constexpr auto on_execute = [](CommandBuffer& commands, const Issue& /*issue*/, std::uint32_t count,
                               const VkCommandBuffer* secondaries) {
  commands.execute({secondaries, count});
};

constexpr auto on_bind_pipeline = [](CommandBuffer& commands, const Issue& issue,
                                     VkPipelineBindPoint point, VkPipeline pipeline) {
  commands.mirror(issue);
  if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
    commands.pipeline = commands.device->pipelines.find(pipeline);
};

#ifdef VK_EXT_shader_object
constexpr auto on_bind_shaders = [](CommandBuffer& commands, const Issue& issue,
                                    std::uint32_t count, const VkShaderStageFlagBits* stages,
                                    const VkShaderEXT* shaders) {
  commands.mirror(issue);
  for (std::uint32_t index = 0; shaders != nullptr && index < count; ++index)
    if (stages[index] == VK_SHADER_STAGE_COMPUTE_BIT)
      commands.pipeline = commands.device->shaders.find(shaders[index]);
};
#endif

constexpr auto on_begin_label = [](CommandBuffer& commands, const Issue& issue,
                                   const VkDebugUtilsLabelEXT* label) {
  commands.mirror(issue);
  commands.labels.begin(*label);
};

constexpr auto on_end_label = [](CommandBuffer& commands, const Issue& issue) {
  commands.mirror(issue);
  commands.labels.end();
};

}  // namespace

#define VKBENCH_HOOKS_OF_EACH_VERSION(name, handler)                           \
  VKBENCH_COMMAND_HOOK(name, handler), VKBENCH_COMMAND_HOOK(name##2, handler), \
      VKBENCH_COMMAND_HOOK(name##2KHR, handler)

Hooks timing_hooks() {
  return {
      VKBENCH_COMMAND_HOOK(vkCmdDispatch, on_dispatch),
      VKBENCH_COMMAND_HOOK(vkCmdDispatchBase, on_dispatch_base),
      VKBENCH_COMMAND_HOOK(vkCmdDispatchBaseKHR, on_dispatch_base),
      VKBENCH_COMMAND_HOOK(vkCmdDispatchIndirect, on_dispatch_indirect),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdCopyBuffer, on_copy),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdCopyImage, on_copy),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdCopyBufferToImage, on_copy),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdCopyImageToBuffer, on_copy),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdBlitImage, on_copy),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdResolveImage, on_copy),
      VKBENCH_COMMAND_HOOK(vkCmdFillBuffer, on_copy),
      VKBENCH_COMMAND_HOOK(vkCmdUpdateBuffer, on_copy),
      VKBENCH_COMMAND_HOOK(vkCmdClearColorImage, on_copy),
      VKBENCH_COMMAND_HOOK(vkCmdClearDepthStencilImage, on_copy),
      VKBENCH_COMMAND_HOOK(vkCmdTraceRaysKHR, on_other_work),
      VKBENCH_COMMAND_HOOK(vkCmdTraceRaysIndirectKHR, on_other_work),
      VKBENCH_COMMAND_HOOK(vkCmdTraceRaysIndirect2KHR, on_other_work),
      VKBENCH_COMMAND_HOOK(vkCmdBuildAccelerationStructuresKHR, on_other_work),
      VKBENCH_COMMAND_HOOK(vkCmdBuildAccelerationStructuresIndirectKHR, on_other_work),
      VKBENCH_COMMAND_HOOK(vkCmdCopyAccelerationStructureKHR, on_other_work),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdBeginRenderPass, on_begin_pass),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdEndRenderPass, on_end_pass),
      VKBENCH_COMMAND_HOOK(vkCmdBeginRendering, on_begin_pass),
      VKBENCH_COMMAND_HOOK(vkCmdBeginRenderingKHR, on_begin_pass),
      VKBENCH_COMMAND_HOOK(vkCmdEndRendering, on_end_pass),
      VKBENCH_COMMAND_HOOK(vkCmdEndRenderingKHR, on_end_pass),
      VKBENCH_HOOKS_OF_EACH_VERSION(vkCmdWaitEvents, on_wait),
      VKBENCH_COMMAND_HOOK(vkCmdExecuteCommands, on_execute),
      VKBENCH_COMMAND_HOOK(vkCmdBindPipeline, on_bind_pipeline),
      VKBENCH_COMMAND_HOOK(vkCmdBeginDebugUtilsLabelEXT, on_begin_label),
      VKBENCH_COMMAND_HOOK(vkCmdEndDebugUtilsLabelEXT, on_end_label),
#ifdef VK_EXT_shader_object
      VKBENCH_COMMAND_HOOK(vkCmdBindShadersEXT, on_bind_shaders),
#endif
#ifdef VK_KHR_maintenance10
      VKBENCH_COMMAND_HOOK(vkCmdEndRendering2KHR, on_end_pass),
      VKBENCH_COMMAND_HOOK(vkCmdEndRendering2EXT, on_end_pass),
#endif
  };
}

#undef VKBENCH_HOOKS_OF_EACH_VERSION

}  // namespace vkbench::profile::layer
