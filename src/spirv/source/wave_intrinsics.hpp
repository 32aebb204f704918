#pragma once

#include "spirv/words.hpp"

namespace vkbench::spirv {

/// Puts right what glslang makes of HLSL's wave intrinsics. It leaves dead variables behind.
Words with_wave_intrinsics_mended(Words words);

}  // namespace vkbench::spirv
