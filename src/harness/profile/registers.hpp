#pragma once

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// False if the driver's statistics show that it ran out of registers for the shader. The device
/// must have all that the shader needs.
bool fits_in_registers(vulkan::Device& device, const program::Pipeline& pipeline);

}  // namespace vkbench::harness
