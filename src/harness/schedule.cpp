#include "harness/schedule.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "harness/case_run.hpp"
#include "harness/system/host.hpp"

namespace vkbench::harness {
namespace {

using Batch = std::vector<CaseRun*>;

/// The footprint that the cases of a batch may have between them.
std::uint64_t memory_budget(const DeviceInfo& device, std::uint64_t free_host_bytes) {
  if (device.unified_memory) return std::min(192 * MiB, free_host_bytes / 4);
  return std::min({8 * GiB, device.memory_bytes / 4, free_host_bytes / 4});
}

/// Neighbours that can be in memory together. CPU cases stay apart from GPU ones, because their
/// threads go on spinning after a run.
std::vector<Batch> form_batches(std::deque<CaseRun>& runs, std::uint64_t budget) {
  std::vector<Batch> batches;
  std::uint64_t resident = 0;
  for (CaseRun& run : runs) {
    const Result* first = batches.empty() ? nullptr : &batches.back().front()->result();
    if (first == nullptr || first->probe != run.result().probe || first->on != run.result().on ||
        resident + run.footprint() > budget) {
      batches.emplace_back();
      resident = 0;
    }
    batches.back().push_back(&run);
    resident += run.footprint();
  }
  return batches;
}

std::vector<Data::Content> loaded_data(const Batch& batch) {
  std::vector<Data::Content> contents;
  for (const CaseRun* run : batch)
    std::ranges::move(run->loaded_data(), std::back_inserter(contents));
  return contents;
}

void run_batches(const std::vector<Batch>& batches, std::size_t total, const Observer& observer) {
  std::size_t done = 0;
  std::vector<Data::Content> carried;  // Inputs and references that the next batch needs too
  const auto announce = [&](std::string_view verb, const CaseRun* run) {
    observer.progress(done, total, fmt::format("{} {}", verb, run->result().name));
  };
  for (std::size_t index = 0; index < batches.size() && !*observer.interrupted; ++index) {
    const Batch& batch = batches[index];
    for (CaseRun* run : batch) {
      announce("verifying", run);
      if (!*observer.interrupted) run->verify();
    }
    const HostLoad load;
    while (std::ranges::any_of(batch, &CaseRun::wants_round)) {
      for (CaseRun* run : batch) {
        if (!run->wants_round()) continue;
        announce("timing", run);
        run->take_round();
      }
    }
    const double host_load = load.others_share();
    if (index + 1 < batches.size()) carried = loaded_data(batches[index + 1]);
    for (CaseRun* run : batch) {
      announce("checking", run);
      run->finish(host_load);
      ++done;
    }
  }
}

}  // namespace

std::vector<Result> measure(std::span<const ChosenCase> cases, RunContext& context) {
  std::deque<CaseRun> runs;
  for (const ChosenCase& chosen : cases) runs.emplace_back(context, chosen);
  const std::uint64_t budget =
      memory_budget(context.device->info(), context.machine.free_host_bytes());
  run_batches(form_batches(runs, budget), runs.size(), context.observer);

  std::vector<Result> results;
  std::ranges::transform(runs, std::back_inserter(results), &CaseRun::result);
  return results;
}

}  // namespace vkbench::harness
