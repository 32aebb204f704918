#pragma once

#include "vulkan/gpu.hpp"

namespace vkbench::harness {

/// What the driver's compiler says of each of the shaders. Empty if it will not say.
std::vector<ShaderStat> shader_stats(const program::DeviceWork& work, vulkan::Device& device);

/// False if the driver's statistics show that it ran out of registers for the shader. The device
/// must have all that the shader needs.
bool fits_in_registers(vulkan::Device& device, const program::Pipeline& pipeline);

}  // namespace vkbench::harness
