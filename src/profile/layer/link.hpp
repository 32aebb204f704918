#pragma once

#include "profile/protocol.hpp"

// The layer's side of the channel to vkbench. Once vkbench has gone, these do nothing.
namespace vkbench::profile::layer {

/// Opens the channel, unless this process has one.
void connect_to_vkbench();
/// False in a forked copy of the process that opened the channel.
bool owns_channel();
bool is_capturing();
bool times_every_call();

void tell(const Message& message);
CopyPlan ask_what_to_copy(DispatchState state);

}  // namespace vkbench::profile::layer
