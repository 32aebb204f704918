#pragma once

#include <string>

#include "vkbench/device.hpp"

namespace vkbench {

std::string kind_of(const DeviceInfo& device);  ///< Such as "software, not a GPU"
std::string driver_of(const DeviceInfo& device);
std::string device_line(const DeviceInfo& device);  ///< Its name and kind

/// A sentence, after a space, to end a conclusion with. Empty for a GPU.
std::string software_caveat(const DeviceInfo& device);

}  // namespace vkbench
