#include "probes/scan/gpu.hpp"

#include <fmt/core.h>

#include "probes/common/subgroups.hpp"
#include "program/windows.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

/// How an array is cut into tiles, one for each workgroup of a shader built on scan_tile.glsl.
class ScanTiling {
 public:
  ScanTiling(const DeviceInfo& device, Buffer values)
      : device_(&device),
        subgroups_(device),
        bytes_(values.size),
        // Larger tiles look back less often, but a small array in them leaves a GPU half idle.
        quads_(bytes_ > 16 * MiB ? 8 : 4) {}

  std::uint32_t tiles() const { return static_cast<std::uint32_t>(ceil_div(bytes_, tile_bytes())); }

  std::string text() const {
    return fmt::format("{} x {} values, {}", subgroups_.usual_workgroup(), 4 * quads_,
                       subgroups_.text());
  }

  /// Runs a shader on every tile. It is given its part of each of `arrays`, and then whatever
  /// buffers and constants `rest` has.
  void dispatch(Bench& bench, const std::vector<Buffer>& arrays, const Dispatch& rest,
                const Shader& subgroup_build) const {
    for (const auto [start, size] : program::binding_windows(bytes_, tile_bytes(), *device_)) {
      Dispatch dispatch = rest;
      dispatch.groups = ceil_div(size, tile_bytes());
      dispatch.workgroup_size = subgroups_.usual_workgroup();
      dispatch.constants.insert(dispatch.constants.begin(),
                                {quads_, static_cast<std::uint32_t>(size / sizeof(std::uint32_t)),
                                 static_cast<std::uint32_t>(start / tile_bytes())});
      dispatch.buffers.clear();
      for (const Buffer array : arrays)
        dispatch.buffers.push_back(array.slice(start, round_up(size, quad_bytes)));
      dispatch.buffers.insert(dispatch.buffers.end(), rest.buffers.begin(), rest.buffers.end());
      bench.commands().dispatch(subgroups_.fit(std::move(dispatch), subgroup_build));
    }
  }

 private:
  static constexpr std::uint64_t quad_bytes = 16;

  std::uint64_t tile_bytes() const { return quad_bytes * quads_ * subgroups_.usual_workgroup(); }

  const DeviceInfo* device_;
  Subgroups subgroups_;
  std::uint64_t bytes_;
  std::uint32_t quads_;
};

}  // namespace

void scan_in_passes(Bench& bench, Buffer values, Buffer sums) {
  const ScanTiling tiling(bench.device(), values);
  const Buffer running_totals = bench.scratch(tiling.tiles() * sizeof(std::uint32_t));
  if (tiling.tiles() > 1) {
    const Buffer totals = bench.scratch(running_totals.size);
    tiling.dispatch(bench, {values}, {.shader = shaders::scan_totals, .buffers = {totals}},
                    shaders::scan_totals_subgroup);
    scan_in_passes(bench, totals, running_totals);
  }
  tiling.dispatch(bench, {values, sums},
                  {.shader = shaders::scan_tiles, .buffers = {running_totals}},
                  shaders::scan_tiles_subgroup);
}

void scan_in_one_pass(Bench& bench, Buffer values, Buffer sums, std::uint32_t stall_every) {
  constexpr std::uint64_t ticket_bytes = 128;  // These two are the layout of the shader's Board
  constexpr std::uint64_t post_bytes = 32;
  // How often to poll an earlier tile's sum. A GPU that runs every workgroup needs far fewer reads.
  constexpr std::uint32_t patience = 64;

  // A discrete GPU starts its workgroups in order anyway, and tickets would cost it 7%.
  const bool takes_tickets = bench.device().type != DeviceType::discrete;

  const ScanTiling tiling(bench.device(), values);
  const Data zeros(ticket_bytes + tiling.tiles() * post_bytes, [](std::span<std::byte>) {});
  tiling.dispatch(bench, {values, sums},
                  {.shader = shaders::scan_single_pass,
                   .constants = {tiling.tiles(), patience, stall_every, takes_tickets ? 1U : 0U},
                   .buffers = {bench.state(zeros)}},
                  shaders::scan_single_pass_subgroup);
  bench.note(tiling.text());
}

}  // namespace vkbench::probes
