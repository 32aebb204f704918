#pragma once

#include <string>

namespace vkbench::cpu {

/// The instruction set that the vector kernels use on this CPU, such as AVX2, AVX-512 or NEON.
std::string instruction_set();

}  // namespace vkbench::cpu
