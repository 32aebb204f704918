#pragma once

#include <memory>

#include "gpu/gpu.hpp"
#include "gpu/physical_device.hpp"

namespace vkbench::gpu {

std::unique_ptr<Device> open_device(std::shared_ptr<const PhysicalDevice> physical,
                                    Nanoseconds timeout);

}  // namespace vkbench::gpu
