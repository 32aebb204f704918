#include <fmt/core.h>

#include <algorithm>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/gpu_rows.hpp"
#include "probes/common/subgroups.hpp"
#include "probes/common/values.hpp"
#include "probes/probes.hpp"
#include "probes/scan/cpu/scan.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr UsualCount usual_scan_count{.log2_on_gpu = 24, .log2_on_software = 20};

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

/// Reduce, then scan: it reads the values twice, and no workgroup waits for another.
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

/// A single pass with look-back. If `stall_every` is not 0, one tile in so many is treated as if
/// its workgroup had stalled for good.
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

GpuKernel one_pass(std::uint64_t stall_every = 0) {
  return [=](Bench& bench, const OperandBuffers& buffers) {
    scan_in_one_pass(bench, buffers.inputs[0], buffers.outputs[0],
                     static_cast<std::uint32_t>(stall_every));
  };
}

void in_passes(Bench& bench, const OperandBuffers& buffers) {
  scan_in_passes(bench, buffers.inputs[0], buffers.outputs[0]);
}

void add_scan_cpu_rows(std::vector<Case>& cases, const Case& job, const Operands& operands,
                       const Arguments& arguments) {
  const auto scan_by = [=](Bench& bench, auto scan, auto... threads) {
    bench.on_cpu([=, buffers = declare_operands(bench, operands)](const HostBuffers& host) {
      scan(host.read<std::uint32_t>(buffers.inputs[0]),
           host.write<std::uint32_t>(buffers.outputs[0]), threads...);
    });
  };
  add_cpu_rows(
      cases, job, arguments,
      {.scalar = [=](Bench& bench) { scan_by(bench, cpu::scan_scalar); },
       .vector = [=](Bench& bench,
                     std::uint32_t threads) { scan_by(bench, cpu::scan_vector, threads); }});
}

std::vector<Case> scan_cases(const Arguments& arguments, const DeviceInfo& device) {
  // Every workgroup would add up all the tiles before its own, in time that grows as their square.
  if (std::ranges::count(arguments.numbers("stall"), 1) > 0)
    throw UsageError("--stall 1 would hold up every workgroup; give 2 or more");
  std::vector<Case> cases;
  for (const Data& values : input_values(arguments, device, usual_scan_count)) {
    const Data sums = Data::of<std::uint32_t>(count_of(values), [=](std::span<std::uint32_t> all) {
      cpu::scan_scalar(view_as<std::uint32_t>(*values.load()), all);
    });
    const Case job = case_on(values, arguments, "value", 2 * sizeof(std::uint32_t));
    const Operands operands{{values}, {{.expected = sums}}};
    add_gpu_row(cases, job, "multipass", operands, in_passes);
    add_gpu_row(cases, job, "tuned", operands, one_pass());
    add_transfer_row(cases, job, operands, one_pass());
    add_scan_cpu_rows(cases, job, operands, arguments);
    for (const std::uint64_t every : arguments.numbers("stall")) {
      Case& row = add_gpu_row(cases, job, "tuned", operands, one_pass(every));
      row.params.emplace_back("stall", every);
      row.axes.push_back({"stall", CaseAxis::Kind::setting, every, fmt::format("stall{}", every)});
    }
  }
  return cases;
}

}  // namespace

Probe scan() {
  return {.name = "scan",
          .summary = "The running sums of uint32, inclusive and wrapping",
          .examples = {"vkbench scan --count 2^16,2^20", "vkbench scan --variant tuned --stall 3"},
          .options = {count_option("Values to scan", usual_scan_count),
                      values_file_option("Scan"),
                      {.name = "stall",
                       .help = "Also run `tuned` as if one workgroup in this many were held up"},
                      threads_option()},
          .cases = scan_cases,
          .conclude = analysis::offload_and_crossover_verdicts,
          .options_to_check = {{{"count", "50001"}, {"stall", "3"}}}};
}

}  // namespace vkbench::probes
