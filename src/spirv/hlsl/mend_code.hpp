#pragma once

#include "spirv/words.hpp"

namespace vkbench::spirv::hlsl {

/// Corrects glslang's SPIR-V for HLSL where it has GLSL's meaning. The words need not be valid.
Words mend_code(Words words);

}  // namespace vkbench::spirv::hlsl
