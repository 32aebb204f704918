#include "harness/schedule/turn_order.hpp"

#include <algorithm>
#include <numeric>

namespace vkbench::harness {
namespace {

constexpr std::size_t least_passes = 12;  // Even past the budget: fewer could decide very little
constexpr std::size_t most_passes = 2000;

/// A software device's times are far noisier.
Nanoseconds usual_turns_budget(const DeviceInfo& device) {
  return std::chrono::seconds(device.is_software() ? 10 : 2);
}

}  // namespace

TurnOrder::TurnOrder(const PairedSampling& paired, std::vector<const CaseRun*> candidates,
                     const RunContext& context)
    : paired_(&paired),
      candidates_(std::move(candidates)),
      context_(&context),
      still_in_(candidates_.size()),
      deadline_(context.machine.stopwatch->now() +
                paired.budget.value_or(usual_turns_budget(context.device->info()))),
      // One fixed order would repeat its luck in every run.
      random_(context.settings.seed + static_cast<std::uint64_t>(deadline_.count())) {
  std::iota(still_in_.begin(), still_in_.end(), 0);
}

std::optional<std::size_t> TurnOrder::next() {
  const auto is_out = [this](std::size_t candidate) {
    return !candidates_[candidate]->wants_round();
  };
  std::erase_if(still_in_, is_out);
  std::erase_if(waiting_, is_out);
  if (waiting_.empty()) begin_pass();
  if (waiting_.empty()) return std::nullopt;
  const std::size_t candidate = waiting_.back();
  waiting_.pop_back();
  return candidate;
}

void TurnOrder::begin_pass() {
  if (passes_ >= least_passes && !context_->settings.iterations) {
    if (passes_ >= most_passes || context_->machine.stopwatch->now() >= deadline_) return;
    drop_the_decided();
  }
  ++passes_;
  waiting_ = still_in_;
  std::ranges::shuffle(waiting_, random_);
}

void TurnOrder::drop_the_decided() {
  std::vector<std::vector<double>> medians_ns;
  medians_ns.reserve(still_in_.size());
  for (const std::size_t candidate : still_in_)
    medians_ns.push_back(candidates_[candidate]->round_medians_ns());
  if (medians_ns.size() < 2) return still_in_.clear();
  const std::vector<bool> undecided = paired_->undecided(medians_ns, context_->device->info());
  for (std::size_t place = undecided.size(); place-- > 0;)
    if (!undecided[place]) still_in_.erase(still_in_.begin() + static_cast<std::ptrdiff_t>(place));
}

}  // namespace vkbench::harness
