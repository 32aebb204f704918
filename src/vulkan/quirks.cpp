#include "vulkan/quirks.hpp"

namespace vkbench::vulkan {
namespace {

program::Quirks v3dv_quirks(std::uint32_t mesa_version) {
  // Timestamps and events are jobs of their own, and no barrier can wait for the former.
  program::Quirks quirks{
      .racing_timestamps = true, .costly_events = true, .shared_memory_in_ram = true};
  if (mesa_version < VK_MAKE_API_VERSION(0, 24, 2, 0))
    quirks.known_faults =
        "before Mesa 24.2, this driver has bugs in shared memory and in spilling registers, so a "
        "right shader can give a mismatch; upgrade the package mesa-vulkan-drivers";
  return quirks;
}

program::Quirks quirks_of_driver(const PhysicalDevice& physical) {
  switch (physical.driver()) {
    case VK_DRIVER_ID_MESA_V3DV:
      return v3dv_quirks(physical.handle().getProperties().driverVersion);
    case VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA:
      return {.why_no_counters =
                  "Intel's driver hides them unless the kernel lets you read them; run `sudo "
                  "sysctl dev.i915.perf_stream_paranoid=0`, or with the xe kernel driver `sudo "
                  "sysctl dev.xe.observation_paranoid=0`"};
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY: return {.silent_on_spills = true};
    case VK_DRIVER_ID_MESA_LLVMPIPE: return {.compiles_on_dispatch = true};
    default: return {};
  }
}

}  // namespace

program::Quirks find_quirks(const PhysicalDevice& physical) {
  program::Quirks quirks = quirks_of_driver(physical);
  constexpr std::uint32_t amd = 0x1002;  // By vendor, to take in drivers that run on top of RADV
  quirks.stamps_pass_copies = physical.info().vendor_id == amd;
  if (physical.offers(portability_subset)) quirks.costly_events = true;  // It need not have any
  return quirks;
}

}  // namespace vkbench::vulkan
