#include <fmt/core.h>

#include <algorithm>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/gpu_rows.hpp"
#include "probes/common/look_back.hpp"
#include "probes/common/settings.hpp"
#include "probes/common/subgroups.hpp"
#include "probes/common/values.hpp"
#include "probes/probes.hpp"
#include "probes/scan/cpu/scan.hpp"
#include "program/limits.hpp"
#include "shaders.hpp"

namespace vkbench::probes {
namespace {

constexpr UsualCount usual_scan_count{.log2_on_gpu = 24, .log2_on_software = 20};

/// Larger tiles look back less often, but a small array in them leaves a GPU half idle.
std::uint32_t usual_quads(const DeviceInfo& device, std::uint64_t bytes) {
  const bool fills = device.type == DeviceType::discrete ? bytes >= 4 * MiB : bytes > 16 * MiB;
  return fills ? 8 : 4;
}

/// How an array is cut into tiles, one for each workgroup of a shader built on scan_tile.glsl.
class ScanTiling {
 public:
  ScanTiling(const Bench& bench, const Subgroups& subgroups, Buffer values)
      : subgroups_(subgroups),
        bytes_(values.size),
        workgroup_size_(bench.setting("workgroup-size").value_or(subgroups.usual_workgroup())),
        quads_(bench.setting("loads").value_or(usual_quads(bench.device(), bytes_))) {}

  std::uint32_t tiles() const { return static_cast<std::uint32_t>(ceil_div(bytes_, tile_bytes())); }

  std::string text() const {
    return fmt::format("{} x {} values, {}", workgroup_size_, 4 * quads_, subgroups_.text());
  }

  /// What runs a shader on every tile. It is given its part of each of `arrays`, and then whatever
  /// buffers and constants `rest` has.
  std::vector<Dispatch> dispatches(const DeviceInfo& device, const std::vector<Buffer>& arrays,
                                   const Dispatch& rest, const Shader& subgroup_build) const {
    std::vector<Dispatch> all;
    for (const auto [start, size] : program::binding_windows(bytes_, tile_bytes(), device)) {
      Dispatch dispatch = rest;
      dispatch.groups = ceil_div(size, tile_bytes());
      dispatch.workgroup_size = workgroup_size_;
      dispatch.constants.insert(dispatch.constants.begin(),
                                {quads_, static_cast<std::uint32_t>(size / sizeof(std::uint32_t)),
                                 static_cast<std::uint32_t>(start / tile_bytes())});
      dispatch.buffers.clear();
      for (const Buffer array : arrays)
        dispatch.buffers.push_back(array.slice(start, round_up(size, quad_bytes)));
      dispatch.buffers.insert(dispatch.buffers.end(), rest.buffers.begin(), rest.buffers.end());
      all.push_back(subgroups_.fit(std::move(dispatch), subgroup_build));
    }
    return all;
  }

 private:
  static constexpr std::uint64_t quad_bytes = 16;

  std::uint64_t tile_bytes() const { return quad_bytes * quads_ * workgroup_size_; }

  Subgroups subgroups_;
  std::uint64_t bytes_;
  std::uint32_t workgroup_size_;
  std::uint32_t quads_;
};

using MakeDispatches = std::function<std::vector<Dispatch>(const ScanTiling&, Buffer)>;

/// The tiling with the widest subgroups for which those dispatches fit in registers.
ScanTiling choose_tiling(const Bench& bench, Buffer values, const MakeDispatches& dispatches) {
  const std::vector<Subgroups> sizes = Subgroups::best_first(bench);
  const auto fitting = std::find_if(sizes.begin(), sizes.end() - 1, [&](const Subgroups& each) {
    return bench.suits(dispatches({bench, each, values}, {}).front());
  });
  return {bench, *fitting, values};
}

void dispatch_each(Bench& bench, const std::vector<Dispatch>& dispatches) {
  for (const Dispatch& dispatch : dispatches) bench.commands().dispatch(dispatch);
}

/// Reduce, then scan: it reads the values twice, and no workgroup waits for another.
void scan_in_passes(Bench& bench, Buffer values, Buffer sums) {
  const auto last_pass = [&](const ScanTiling& tiling, Buffer running_totals) {
    return tiling.dispatches(bench.device(), {values, sums},
                             {.shader = shaders::scan_tiles, .buffers = {running_totals}},
                             shaders::scan_tiles_subgroup);
  };
  const ScanTiling tiling = choose_tiling(bench, values, last_pass);
  const Buffer running_totals = bench.scratch(tiling.tiles() * sizeof(std::uint32_t));
  if (tiling.tiles() > 1) {
    const Buffer totals = bench.scratch(running_totals.size);
    dispatch_each(bench, tiling.dispatches(bench.device(), {values},
                                           {.shader = shaders::scan_totals, .buffers = {totals}},
                                           shaders::scan_totals_subgroup));
    scan_in_passes(bench, totals, running_totals);
  }
  dispatch_each(bench, last_pass(tiling, running_totals));
}

/// A single pass with look-back. See look_back_constants for `stall_every`.
void scan_in_one_pass(Bench& bench, Buffer values, Buffer sums, std::uint32_t stall_every) {
  const auto pass = [&](const ScanTiling& tiling, Buffer board) {
    return tiling.dispatches(
        bench.device(), {values, sums},
        {.shader = shaders::scan_single_pass,
         .constants = look_back_constants(bench.device(), tiling.tiles(), stall_every),
         .buffers = {board}},
        shaders::scan_single_pass_subgroup);
  };
  const ScanTiling tiling = choose_tiling(bench, values, pass);
  constexpr std::uint64_t post_bytes = 32;
  dispatch_each(bench, pass(tiling, declare_board(bench, tiling.tiles() * post_bytes)));
  bench.note(tiling.text());
}

GpuKernel one_pass(std::uint32_t stall_every) {
  return [=](Bench& bench, const OperandBuffers& buffers) {
    scan_in_one_pass(bench, buffers.inputs[0], buffers.outputs[0], stall_every);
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
  std::vector<Case> cases;
  for (const Data& values : input_values(arguments, device, usual_scan_count)) {
    const Data sums = Data::of<std::uint32_t>(count_of(values), [=](std::span<std::uint32_t> all) {
      cpu::scan_scalar(view_as<std::uint32_t>(*values.load()), all);
    });
    const Case job = case_on(values, arguments, "value", 2 * sizeof(std::uint32_t));
    const Operands operands{{values}, {{.expected = sums}}};
    add_gpu_row(cases, job, "multipass", operands, in_passes);
    const Case shaped = tunable(job, options_choosing(values, arguments));
    add_gpu_row(cases, shaped, "tuned", operands, one_pass(0));
    add_transfer_row(cases, shaped, operands, one_pass(0));
    add_scan_cpu_rows(cases, job, operands, arguments);
    add_stalled_rows(cases, shaped, operands, arguments, one_pass);
  }
  return cases;
}

}  // namespace

Probe scan() {
  return {.name = "scan",
          .summary = "The running sums of uint32, inclusive and wrapping",
          .examples = {"vkbench scan --count 2^16,2^20", "vkbench scan --variant tuned --stall 3"},
          .options = {count_option("Values to scan", usual_scan_count), values_file_option("Scan"),
                      workgroup_size_setting(16, "64,128,256,512,1024"),
                      count_setting("loads", "Loads of four values by each invocation of `tuned`",
                                    1, 8, {"loads", "1,2,4,6,8"}),
                      subgroup_size_setting(), stall_option(), threads_option()},
          .cases = scan_cases,
          .conclude = analysis::offload_and_crossover_verdicts,
          .options_to_check = {{{"count", "50001"}, {"stall", "3"}}}};
}

}  // namespace vkbench::probes
