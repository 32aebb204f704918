#pragma once

#include "profile/layer/device.hpp"

namespace vkbench::profile::layer {

template <auto Command, class Handler, class... Arguments>
void handle_command(VkCommandBuffer handle, Arguments... arguments) {
  Device& device = device_of(handle);
  const auto issue = [&](VkCommandBuffer into) {
    // A driver need not know of debug labels.
    if (const auto next = device.vk.*Command) next(into, arguments...);
  };
  Handler{}(*device.command_buffers.find(handle), Issue(std::cref(issue)), arguments...);
}

/// An entry for Hooks. The handler is a lambda with no captures, and is called with the
/// CommandBuffer, an Issue and the command's other arguments.
#define VKBENCH_COMMAND_HOOK(name, handler) \
  VKBENCH_HOOK(name, handle_command<&DeviceFunctions::name, decltype(handler)>)

}  // namespace vkbench::profile::layer
