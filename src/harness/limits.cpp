#include "harness/limits.hpp"

#include <fmt/core.h>

#include "harness/buffers.hpp"
#include "vkbench/error.hpp"
#include "vkbench/units.hpp"

namespace vkbench::harness {
namespace {

void require_count(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
  if (needed > limit)
    throw Unsupported(fmt::format("needs {} {}, and this device allows {}", needed, what, limit));
}

void require_bytes(std::uint64_t needed, std::uint64_t limit, std::string_view what) {
  if (needed > limit)
    throw Unsupported(fmt::format("needs {} {}, where there is {}; use a smaller size",
                                  format_size(needed), what, format_size(limit)));
}

void require_bindings(const Dispatch& dispatch, const Limits& limits) {
  std::uint64_t uniforms = 0;
  for (std::uint32_t index = 0; index < dispatch.buffers.size(); ++index) {
    const Slot slot = dispatch.shader.slot(index);
    const std::uint64_t size = dispatch.buffers[index].size;
    require_count(std::uint64_t{slot.set} + 1, limits.descriptor_sets, "descriptor sets");
    if (slot.uniform) {
      ++uniforms;
      require_bytes(size, limits.uniform_buffer_bytes, "in one uniform buffer");
    } else {
      require_bytes(size, limits.storage_buffer_bytes, "in one buffer binding");
    }
  }
  require_count(uniforms, limits.uniform_buffers, "uniform buffers");
  require_count(dispatch.buffers.size() - uniforms, limits.storage_buffers, "storage buffers");
}

void require_dispatch(const Dispatch& dispatch, const DeviceInfo& device) {
  const Limits& limits = device.limits;
  require_count(dispatch.workgroup_size, device.fit_workgroup(dispatch.workgroup_size),
                "invocations in a workgroup");
  require_count(dispatch.shared_bytes, limits.shared_memory_bytes, "bytes of shared memory");
  require_bindings(dispatch, limits);
  require_count(dispatch.push.size() * sizeof(std::uint32_t), limits.push_constant_bytes,
                "bytes of push constants");
  if (dispatch.shader.addressing == Addressing::group_index) return;
  const Extent grid = dispatch.grid.value_or(Extent{dispatch.groups, 1, 1});
  for (std::size_t axis = 0; axis < grid.size(); ++axis)
    require_count(grid[axis], limits.workgroup_count[axis],
                  fmt::format("workgroups along {}", "xyz"[axis]));
}

}  // namespace

std::uint64_t footprint(const Workload& workload) {
  std::uint64_t bytes = 0;
  for (const Workload::Declaration& buffer : workload.buffers)
    bytes += (buffer.size + 2 * guard_bytes) * (is_in_place(buffer) ? 2 : 1);
  return bytes;
}

void require_fit(const Workload& workload, const DeviceInfo& device, std::uint64_t host_bytes) {
  const bool on_device = !workload.host_kernel;
  if (on_device) {
    for (const Commands* commands : {&workload.commands, &workload.twin})
      for (const Step& step : commands->steps())
        if (const auto* dispatch = std::get_if<Dispatch>(&step.command))
          require_dispatch(*dispatch, device);
    for (const Workload::Declaration& buffer : workload.buffers)
      require_bytes(buffer.size, device.limits.allocation_bytes - 2 * guard_bytes,
                    "in one allocation");
    if (!device.unified_memory)
      require_bytes(footprint(workload), device.memory_bytes, "of device memory");
  }
  // The host also holds the inputs and the expected outputs.
  const std::uint64_t copies = on_device && !device.unified_memory ? 1 : 2;
  require_bytes(footprint(workload) * copies, host_bytes, "of free host memory");
}

std::uint64_t residency_budget(const DeviceInfo& device, std::uint64_t host_bytes) {
  if (device.unified_memory) return std::min(192 * MiB, host_bytes / 4);
  return std::min({8 * GiB, device.memory_bytes / 4, host_bytes / 4});
}

}  // namespace vkbench::harness
