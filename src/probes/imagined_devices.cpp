#include "probes/imagined_devices.hpp"

#include "interpreter/device.hpp"
#include "program/abilities.hpp"
#include "vkbench/units.hpp"

namespace vkbench::probes {

std::vector<DeviceInfo> imagined_devices(std::span<const std::uint32_t> subgroup_sizes) {
  std::vector<DeviceInfo> devices;
  for (const std::uint32_t size : subgroup_sizes) {
    DeviceInfo device = interpreter::device_info(size);
    // With a choice of sizes, a probe might take the same one on every device.
    auto abilities = std::make_shared<program::Abilities>(program::abilities_of(device));
    abilities->subgroup_choice = {size, size, device.limits.workgroup_invocations};
    device.abilities = std::move(abilities);
    DeviceInfo plain = device;
    plain.type = DeviceType::cpu;  // Some probes give a GPU far more work than can be interpreted
    plain.features = {"subgroupSizeControl", "computeFullSubgroups"};
    DeviceInfo small = plain;
    DeviceInfo with_dots = plain;
    with_dots.features.emplace_back("shaderIntegerDotProduct");
    small.limits.workgroup_invocations = 256;
    small.limits.shared_memory_bytes = 16 * KiB;
    small.subgroup_operations = {"basic"};
    devices.insert(devices.end(), {plain, with_dots, small, device});
  }
  return devices;
}

}  // namespace vkbench::probes
