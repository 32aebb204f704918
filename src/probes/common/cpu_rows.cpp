#include "probes/common/cpu_rows.hpp"

#include <fmt/core.h>

#include "probes/common/cpu/instruction_set.hpp"
#include "probes/common/cpu/threads.hpp"

namespace vkbench::probes {

Option threads_option() {
  return {.name = "threads",
          .help = "For the `threads` row; by default one for each core",
          .max = 1024};
}

std::vector<std::uint32_t> thread_counts(const Arguments& arguments) {
  const std::vector<std::uint64_t>& given = arguments.numbers("threads");
  if (given.empty()) return {cpu::default_threads()};
  return {given.begin(), given.end()};
}

void add_cpu_rows(std::vector<Case>& cases, const Case& job, const Arguments& arguments,
                  const CpuKernels& kernels) {
  const auto add = [&](const char* variant, std::uint32_t threads, Prepare prepare) -> Case& {
    Case& row = cases.emplace_back(job);
    row.variant = variant;
    row.on = Processor::cpu;
    row.params.emplace_back("threads", std::uint64_t{threads});
    row.timing = {.clock = Clock::host};
    row.prepare = std::move(prepare);
    return row;
  };
  const auto add_vector = [&](const char* variant, std::uint32_t threads) -> Case& {
    const std::string set = cpu::instruction_set();
    Case& row = add(variant, threads, [=, vector = kernels.vector](Bench& bench) {
      bench.note(threads == 1 ? set : fmt::format("{} x {}", threads, set));
      vector(bench, threads);
    });
    row.params.emplace_back("instruction_set", set);
    return row;
  };
  add("scalar", 1, kernels.scalar);
  add_vector("vector", 1);
  const std::vector<std::uint32_t> counts = thread_counts(arguments);
  for (const std::uint32_t threads : counts) {
    Case& row = add_vector("threads", threads);
    if (counts.size() > 1) row.label += fmt::format("/t{}", threads);
  }
}

}  // namespace vkbench::probes
