#pragma once

#include <functional>
#include <string>
#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// What a job reads, and what it must write.
struct Operands {
  std::vector<Data> inputs;
  std::vector<Output> outputs;
};

struct OperandBuffers {
  std::vector<Buffer> inputs;
  std::vector<Buffer> outputs;
};

OperandBuffers declare_operands(Bench& bench, const Operands& operands,
                                Memory memory = Memory::device);

/// Records the commands that do a job.
using GpuKernel = std::function<void(Bench&, const OperandBuffers&)>;

/// Appends a row with the axes, params and amounts of `job`.
Case& add_gpu_row(std::vector<Case>& cases, Case job, std::string variant, const Operands& operands,
                  const GpuKernel& kernel);

/// Appends `transfer`: the kernel with one copy each way, made by whichever processor would make it
/// in a real program.
void add_transfer_row(std::vector<Case>& cases, Case job, const Operands& operands,
                      const GpuKernel& kernel);

}  // namespace vkbench::probes
