#pragma once

#include <memory>

#include "gpu/gpu.hpp"
#include "gpu/physical.hpp"

namespace vkbench::gpu {

std::unique_ptr<Device> open_device(std::shared_ptr<const Physical> physical, Nanoseconds timeout);

}  // namespace vkbench::gpu
