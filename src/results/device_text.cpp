#include "results/device_text.hpp"

#include <fmt/core.h>

#include "base/names.hpp"

namespace vkbench {

std::string kind_of(const DeviceInfo& device) {
  return device.is_software() ? "software, not a GPU" : fmt::format("{} GPU", name_of(device.type));
}

std::string driver_of(const DeviceInfo& device) {
  if (device.driver.empty() && device.api_version.empty()) return device.driver_version;
  return fmt::format("{} {}, Vulkan {}", device.driver, device.driver_version, device.api_version);
}

std::string device_line(const DeviceInfo& device) {
  return fmt::format("{} ({})", device.name, kind_of(device));
}

std::string software_caveat(const DeviceInfo& device) {
  return device.is_software() ? " (This device is software, not a GPU.)" : "";
}

}  // namespace vkbench
