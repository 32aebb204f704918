#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "vkbench/probe.hpp"

namespace vkbench::probes {

/// --threads, for every probe with CPU rows.
Option threads_option();

/// The thread counts that --threads asks for, or else the number of cores.
std::vector<std::uint32_t> thread_counts(const Arguments& arguments);

/// The axis for a thread count. A row's label shows it, as t2 or t4, only if it is `swept`.
CaseAxis threads_axis(std::uint32_t threads, bool swept);

struct CpuKernels {
  Prepare scalar{};  ///< Empty if plain code would take too long to be worth a row
  std::function<void(Bench&, std::uint32_t threads)> vector;
};

/// Appends `scalar`, `vector` and `threads`, each with the axes, params and amounts of `job` and a
/// note of its instruction set.
void add_cpu_rows(std::vector<Case>& cases, const Case& job, const Arguments& arguments,
                  const CpuKernels& kernels);

}  // namespace vkbench::probes
