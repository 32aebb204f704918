#include <fmt/core.h>

#include <algorithm>

#include "analysis/offload/offload.hpp"
#include "probes/common/cpu_rows.hpp"
#include "probes/common/gpu_rows.hpp"
#include "probes/common/values.hpp"
#include "probes/probes.hpp"
#include "probes/scan/cpu/scan.hpp"
#include "probes/scan/gpu.hpp"

namespace vkbench::probes {
namespace {

constexpr UsualCount usual_scan_count{.log2_on_gpu = 24, .log2_on_software = 20};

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
          .conclude = analysis::offload_and_crossover_verdicts};
}

}  // namespace vkbench::probes
