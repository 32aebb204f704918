#pragma once

#include <memory>

#include "vulkan/gpu.hpp"
#include "vulkan/physical_device.hpp"

namespace vkbench::vulkan {

std::unique_ptr<Device> open_device(std::shared_ptr<const PhysicalDevice> physical,
                                    Nanoseconds timeout);

}  // namespace vkbench::vulkan
