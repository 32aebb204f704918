#pragma once

#include "shader/words.hpp"

namespace vkbench::shader::hlsl {

/// Corrects glslang's SPIR-V for HLSL where it has GLSL's meaning. The words need not be valid.
Words mend_code(Words words);

}  // namespace vkbench::shader::hlsl
