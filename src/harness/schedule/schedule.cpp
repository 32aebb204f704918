#include "harness/schedule/schedule.hpp"

#include <algorithm>
#include <thread>

#include "harness/schedule/turn_order.hpp"
#include "os/activity.hpp"
#include "os/host.hpp"
#include "os/host_limits.hpp"
#include "os/memory.hpp"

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
    : context_(&context), cases_(cases), earlier_(earlier) {
  for (const ChosenCase& chosen : cases)
    runs_.emplace_back(context, chosen, chosen.paired != nullptr);
}

bool Schedule::finished_earlier(std::size_t index) const {
  return std::ranges::count(earlier_, index, &FinishedCase::index) > 0;
}

void Schedule::plan() {
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (finished_earlier(index)) continue;
    context_->observer.working(Stage::planning, index);
    runs_[index].plan();
  }
}

std::vector<Result> Schedule::results() const {
  std::vector<Result> results;
  std::ranges::transform(runs_, std::back_inserter(results), &CaseRun::result);
  for (const FinishedCase& finished : earlier_) results.at(finished.index) = finished.result;
  return results;
}

/// CPU cases stay apart from GPU ones, because their threads go on spinning after a run. A batch
/// also ends where an earlier process died, so that the next crash does not undo the same cases.
bool Schedule::can_share_batch(std::size_t one, std::size_t other) const {
  const Result& first = runs_[one].result();
  const Result& second = runs_[other].result();
  if (first.probe != second.probe) return false;
  if (cases_[one].paired != nullptr) return first.label == second.label;
  const auto is_shared = [&](const CaseAxis& axis) {
    return !axis.job || std::ranges::count(second.axes, axis) > 0;
  };
  return first.on == second.on && one + 1 == other && std::ranges::all_of(first.axes, is_shared);
}

/// Groups neighbouring cases that can be in memory together. Paired candidates share their memory.
std::vector<Schedule::Batch> Schedule::form_batches() const {
  // With no rounds to interleave, a case is best finished at once.
  const std::uint64_t budget =
      context_->settings.verify_only
          ? 0
          : memory_budget(context_->device->info(), context_->machine.free_host_bytes());
  std::vector<Batch> batches;
  std::uint64_t resident = 0;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    if (finished_earlier(index)) continue;
    const CaseRun& run = runs_[index];
    const CaseRun* before = !batches.empty() && can_share_batch(batches.back().back(), index)
                                ? &runs_[batches.back().back()]
                                : nullptr;
    if (before == nullptr ||
        (cases_[index].paired == nullptr && resident + run.footprint(before) > budget)) {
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

void Schedule::report(std::size_t index) {
  const CaseRun& run = runs_[index];
  if (reported_.insert(index).second)
    context_->observer.finished({index, run.result(), run.met_usage_error()});
}

template <class Body>
void Schedule::step(Stage stage, const Batch& batch, std::size_t index, Body body) {
  CaseRun& run = runs_[index];
  context_->observer.working(stage, index);
  body(run);
  if (!run.result().failed() || reported_.contains(index)) return;
  // Report a failure at once. If a crash lost it, the case would run again, and a data race might
  // then pass.
  report(index);
  if (run.loss() != CaseRun::Loss::none) throw vulkan::DeviceLost(run.result().reason);
  if (cases_[index].paired != nullptr)
    for (const std::size_t candidate : batch) runs_[candidate].mend();
}

void Schedule::compile_together(const Batch& batch) const {
  const std::size_t count =
      std::min<std::size_t>({batch.size(), os::usable_cores(), os::most_helpers});
  std::vector<std::jthread> helpers;
  helpers.reserve(count);
  for (std::size_t number = 0; number < count; ++number)
    helpers.emplace_back([&, number] {
      os::become_helper(number);
      for (std::size_t place = number; place < batch.size(); place += count)
        runs_[batch[place]].compile_ahead();
    });
}

void Schedule::compile_built_ins() const {
  Batch built_in;
  for (std::size_t index = 0; index < runs_.size(); ++index)
    if (runs_[index].runs_built_in_shaders()) built_in.push_back(index);
  compile_together(built_in);
}

void Schedule::verify(const Batch& batch) {
  const CaseRun* pool_owner = nullptr;
  for (const std::size_t index : batch) {
    if (*context_->observer.interrupted) return;
    if (pool_owner != nullptr && !pool_owner->holds_memory()) pool_owner = nullptr;
    step(Stage::verifying, batch, index, [&](CaseRun& run) { run.verify(pool_owner); });
    if (pool_owner == nullptr && cases_[index].paired != nullptr) pool_owner = &runs_[index];
  }
}

void Schedule::take_rounds(const Batch& batch) {
  const auto wants_round = [this](std::size_t index) { return runs_[index].wants_round(); };
  while (std::ranges::any_of(batch, wants_round))
    for (const std::size_t index : batch) {
      if (!wants_round(index)) continue;
      const bool is_alone = std::ranges::none_of(
          batch, [&](std::size_t other) { return other != index && wants_round(other); });
      step(Stage::timing, batch, index, [&](CaseRun& run) { run.take_round(is_alone); });
    }
}

void Schedule::take_turns(const Batch& batch) {
  std::vector<const CaseRun*> candidates;
  for (const std::size_t index : batch) candidates.push_back(&runs_[index]);
  if (std::ranges::none_of(candidates, &CaseRun::wants_round)) return;
  context_->governor.heat();  // Before the budget starts to run
  TurnOrder order(*cases_[batch.front()].paired, candidates, *context_);
  while (const std::optional<std::size_t> candidate = order.next())
    step(Stage::timing, batch, batch[*candidate], [](CaseRun& run) { run.take_round(false); });
}

void Schedule::run_batch(const Batch& batch, const Batch& next) {
  const bool is_paired = cases_[batch.front()].paired != nullptr;
  if (is_paired && cases_[batch.front()].paired->known_to_compile) compile_together(batch);
  context_->evictor.release();
  os::release_free_memory();  // Memory that earlier work freed would add to this batch's peak
  verify(batch);
  const os::HostLoad load;
  is_paired ? take_turns(batch) : take_rounds(batch);
  const double host_load = load.others_share();

  std::vector<Data::Content> needed;
  for (const std::size_t index : next)
    std::ranges::move(runs_[index].loaded_data(), std::back_inserter(needed));
  carried_ = std::move(needed);
  for (const std::size_t index : batch) {
    step(Stage::checking, batch, index, [&](CaseRun& run) {
      run.finish(host_load);
      run.free_memory();
    });
    if (!is_paired) report(index);
  }
  // Paired candidates are reported together, since rounds from two workers would make no pairs.
  for (const std::size_t index : batch) report(index);
}

}  // namespace vkbench::harness
