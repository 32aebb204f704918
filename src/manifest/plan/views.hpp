#pragma once

#include "manifest/plan/wiring.hpp"

// A buffer that is bound in parts has no one type. It takes those of its views, each in its place.
namespace vkbench::manifest {

/// The types that a buffer of `size` bytes starts with. Where views overlap, the first reader's
/// win.
shader::Layout layout_as_read(std::span<const Use> uses, std::uint64_t size);

/// The types that a run leaves, in the views that it stores to. The last writer's win.
shader::Layout layout_as_written(std::span<const Use> uses, std::uint64_t size);

}  // namespace vkbench::manifest
