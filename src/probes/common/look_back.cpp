#include "probes/common/look_back.hpp"

#include <fmt/core.h>

namespace vkbench::probes {

std::vector<std::uint32_t> look_back_constants(const DeviceInfo& device, std::uint32_t tiles,
                                               std::uint32_t stall_every) {
  // How often to poll an earlier tile's post. A GPU that runs every workgroup needs far fewer
  // reads.
  constexpr std::uint32_t patience = 64;
  // A discrete GPU starts its workgroups in order anyway, and tickets would cost its scan 7%.
  const bool takes_tickets = device.type != DeviceType::discrete;
  return {tiles, patience, stall_every, takes_tickets ? 1U : 0U};
}

Buffer declare_board(Bench& bench, std::uint64_t bytes) {
  constexpr std::uint64_t ticket_bytes = 128;
  return bench.state({ticket_bytes + bytes, [](std::span<std::byte> /*zeros*/) {}});
}

Option stall_option() {
  return {.name = "stall",
          .help = "Also run `tuned` as if one workgroup in this many were held up",
          .is_for_other_rows = true};
}

void add_stalled_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                      const Arguments& arguments, GpuKernel (*kernel)(std::uint32_t stall_every)) {
  for (const std::uint64_t every : arguments.numbers("stall")) {
    // Every workgroup would add up all the tiles before its own, in time that grows as their
    // square.
    if (every == 1) throw UsageError("--stall 1 would hold up every workgroup; give 2 or more");
    Case& row =
        add_gpu_row(cases, job, "tuned", operands, kernel(static_cast<std::uint32_t>(every)));
    row.params.emplace_back("stall", every);
    row.axes.push_back({"stall", CaseAxis::Kind::setting, every, fmt::format("stall{}", every)});
  }
}

}  // namespace vkbench::probes
