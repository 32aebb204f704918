#pragma once

#include "shader/words.hpp"

namespace vkbench::shader {

/// Raises the alignment that each load and store states to the size of its largest scalar, which
/// Vulkan demands. glslang 12 gives the load of a pointer the alignment of what it points to.
Words with_scalars_aligned(const Words& words);

}  // namespace vkbench::shader
