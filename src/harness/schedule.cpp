#include "harness/schedule.hpp"

#include <algorithm>

#include "harness/system/host.hpp"

namespace vkbench::harness {
namespace {

/// The footprint that the cases of a batch may have between them.
std::uint64_t memory_budget(const DeviceInfo& device, std::uint64_t free_host_bytes) {
  if (device.unified_memory) return std::min(192 * MiB, free_host_bytes / 4);
  return std::min({8 * GiB, device.memory_bytes / 4, free_host_bytes / 4});
}

}  // namespace

Schedule::Schedule(std::span<const ChosenCase> cases, std::span<const FinishedCase> earlier,
                   RunContext& context)
    : context_(&context), earlier_(earlier) {
  for (const ChosenCase& chosen : cases) runs_.emplace_back(context, chosen);
}

std::vector<Result> Schedule::results() const {
  std::vector<Result> results;
  std::ranges::transform(runs_, std::back_inserter(results), &CaseRun::result);
  for (const FinishedCase& finished : earlier_) results.at(finished.index) = finished.result;
  return results;
}

/// Neighbours that can be in memory together. CPU cases stay apart from GPU ones, because their
/// threads go on spinning after a run. A batch also ends where an earlier process died, so that the
/// next crash does not undo the same cases again.
std::vector<Schedule::Batch> Schedule::form_batches() const {
  // With no rounds to interleave, a case is best finished at once.
  const std::uint64_t budget =
      context_->settings.verify_only
          ? 0
          : memory_budget(context_->device->info(), context_->machine.free_host_bytes());
  std::vector<Batch> batches;
  std::uint64_t resident = 0;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (std::ranges::count(earlier_, index, &FinishedCase::index) > 0) continue;
    const CaseRun& run = runs_[index];
    const CaseRun* before =
        !batches.empty() && batches.back().back() + 1 == index ? &runs_[index - 1] : nullptr;
    if (before == nullptr || before->result().probe != run.result().probe ||
        before->result().on != run.result().on || resident + run.footprint(before) > budget) {
      batches.emplace_back();
      resident = 0;
      before = nullptr;
    }
    batches.back().push_back(index);
    resident += run.footprint(before);
  }
  return batches;
}

void Schedule::carry_out() {
  std::vector<Batch> batches = form_batches();
  batches.emplace_back();
  for (std::size_t next = 1; next < batches.size() && !*context_->observer.interrupted; ++next)
    run_batch(batches[next - 1], batches[next]);
}

template <class Body>
void Schedule::step(Stage stage, std::size_t index, Body body) {
  CaseRun& run = runs_[index];
  context_->observer.working(stage, index);
  body(run);
  // A failure goes out at once. Lost in a crash, it would be tried again, and a race might then
  // pass.
  if ((stage == Stage::checking || run.result().failed()) && reported_.insert(index).second)
    context_->observer.finished({index, run.result(), run.met_usage_error()});
  if (run.lost_device()) throw gpu::DeviceLost(run.result().reason);
}

void Schedule::run_batch(const Batch& batch, const Batch& next) {
  for (const std::size_t index : batch)
    if (!*context_->observer.interrupted)
      step(Stage::verifying, index, std::mem_fn(&CaseRun::verify));

  const HostLoad load;
  const auto wants_round = [this](std::size_t index) { return runs_[index].wants_round(); };
  while (std::ranges::any_of(batch, wants_round))
    for (const std::size_t index : batch)
      if (wants_round(index)) step(Stage::timing, index, std::mem_fn(&CaseRun::take_round));
  const double host_load = load.others_share();

  std::vector<Data::Content> needed;
  for (const std::size_t index : next)
    std::ranges::move(runs_[index].loaded_data(), std::back_inserter(needed));
  carried_ = std::move(needed);
  for (const std::size_t index : batch)
    step(Stage::checking, index, [&](CaseRun& run) { run.finish(host_load); });
}

}  // namespace vkbench::harness
