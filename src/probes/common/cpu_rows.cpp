#include "probes/common/cpu_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "analysis/offload/offload.hpp"
#include "os/host_limits.hpp"
#include "probes/common/cpu/instruction_set.hpp"
#include "probes/common/cpu/threads.hpp"

namespace vkbench::probes {

Option threads_option() {
  return {.name = "threads",
          .help = "For the `threads` row; by default one for each core",
          .max = 1024,
          .is_for_other_rows = true};
}

std::vector<std::uint32_t> thread_counts(const Arguments& arguments) {
  const std::vector<std::uint64_t>& given = arguments.numbers("threads");
  if (given.empty()) return {cpu::granted_threads(os::usable_cores())};
  std::vector<std::uint32_t> counts(given.begin(), given.end());
  std::ranges::transform(counts, counts.begin(), cpu::granted_threads);
  return counts;
}

CaseAxis threads_axis(std::uint32_t threads, bool swept) {
  return {"threads", CaseAxis::Kind::threads, std::uint64_t{threads},
          swept ? fmt::format("t{}", threads) : ""};
}

void add_cpu_rows(std::vector<Case>& cases, const Case& job, const Arguments& arguments,
                  const CpuKernels& kernels) {
  const auto add = [&](const char* variant, CaseRole role, std::uint32_t threads,
                       Prepare prepare) -> Case& {
    Case& row = cases.emplace_back(job);
    row.variant = variant;
    row.on = Processor::cpu;
    row.role = role;
    row.params.emplace_back("threads", std::uint64_t{threads});
    row.timing.clock = Clock::host;
    row.prepare = std::move(prepare);
    return row;
  };
  const auto add_vector = [&](const char* variant, CaseRole role, std::uint32_t threads) -> Case& {
    const std::string set = cpu::instruction_set();
    Case& row = add(variant, role, threads, [=, vector = kernels.vector](Bench& bench) {
      bench.note(threads == 1 ? set : fmt::format("{} x {}", threads, set));
      vector(bench, threads);
    });
    row.params.emplace_back(analysis::instruction_set_param, set);
    return row;
  };
  if (kernels.scalar) add("scalar", CaseRole::scalar_baseline, 1, kernels.scalar);
  add_vector("vector", CaseRole::baseline, 1);
  const std::vector<std::uint32_t> counts = thread_counts(arguments);
  for (const std::uint32_t threads : counts)
    add_vector("threads", CaseRole::threaded_baseline, threads)
        .axes.push_back(threads_axis(threads, counts.size() > 1));
}

}  // namespace vkbench::probes
