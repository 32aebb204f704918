#include "probes/imagined_devices.hpp"

#include "interpreter/device.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {

std::vector<DeviceInfo> imagined_devices(std::span<const std::uint32_t> subgroup_sizes) {
  std::vector<DeviceInfo> devices;
  for (const std::uint32_t size : subgroup_sizes) devices.push_back(interpreter::device_info(size));
  DeviceInfo small = devices.front();
  small.type = DeviceType::integrated;
  small.limits.workgroup_invocations = 256;
  small.limits.shared_memory_bytes = 16 * KiB;
  small.features.clear();
  small.subgroup_operations = {"basic"};
  devices.push_back(std::move(small));
  return devices;
}

}  // namespace vkbench::probes
