#pragma once

#include "profile/capture/draft.hpp"

// Kernels whose answer differs from run to run.
namespace vkbench::profile {

/// True if the kernel has atomics, whose order is not fixed.
bool has_atomics(const shader::Kernel& kernel);

/// The keys under which `actual` would pass for an output's content, with a wide margin. Empty if
/// neither another order of its elements nor another rounding explains the difference.
TomlLines keys_that_allow(const DraftResource& output, std::span<const std::byte> actual);

}  // namespace vkbench::profile
