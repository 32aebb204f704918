#include "probes/common/gpu_rows.hpp"

namespace vkbench::probes {
namespace {

void run_between_copies(Bench& bench, const Operands& operands, const GpuKernel& kernel) {
  const OperandBuffers host = declare_operands(bench, operands, Memory::host);
  if (bench.device().unified_memory) {
    kernel(bench, host);
    bench.time_host_copies();
    return bench.note("CPU copies in and out");
  }
  OperandBuffers device;
  for (const Buffer input : host.inputs)
    bench.commands().copy(input, device.inputs.emplace_back(bench.scratch(input.size)));
  for (std::size_t index = 0; index < host.outputs.size(); ++index) {
    device.outputs.push_back(bench.scratch(host.outputs[index].size));
    if (operands.outputs[index].in_place)
      bench.commands().copy(host.outputs[index], device.outputs[index]);
  }
  kernel(bench, device);
  for (std::size_t index = 0; index < host.outputs.size(); ++index)
    bench.commands().copy(device.outputs[index], host.outputs[index]);
  bench.note("upload and download");
}

}  // namespace

OperandBuffers declare_operands(Bench& bench, const Operands& operands, Memory memory) {
  OperandBuffers buffers;
  for (const Data& input : operands.inputs) buffers.inputs.push_back(bench.input(input, memory));
  for (Output output : operands.outputs) {
    output.memory = memory;
    buffers.outputs.push_back(bench.output(std::move(output)));
  }
  return buffers;
}

Case& add_gpu_row(std::vector<Case>& cases, Case job, std::string variant, const Operands& operands,
                  const GpuKernel& kernel) {
  job.variant = std::move(variant);
  job.prepare = [=](Bench& bench) { kernel(bench, declare_operands(bench, operands)); };
  return cases.emplace_back(std::move(job));
}

void add_transfer_row(std::vector<Case>& cases, Case job, const Operands& operands,
                      const GpuKernel& kernel) {
  job.variant = "transfer";
  job.role = CaseRole::transfer;
  job.timing.clock = Clock::host;
  job.prepare = [=](Bench& bench) { run_between_copies(bench, operands, kernel); };
  cases.push_back(std::move(job));
}

}  // namespace vkbench::probes
