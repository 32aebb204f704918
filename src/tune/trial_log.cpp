#include "tune/trial_log.hpp"

namespace vkbench::tune {

Trial trial_of(Point point, const Result& result) {
  if (result.time) return {point, Fate::timed, result.time->summary.median_ns};
  const Fate fate = result.status == Status::mismatch  ? Fate::wrong
                    : result.status == Status::unsafe  ? Fate::unsafe
                    : result.status == Status::skipped ? Fate::unfit
                                                       : Fate::failed;
  return {point, fate, 0, result.reason};
}

void TrialLog::add(const Trial& trial) {
  constexpr double least_gain = 1.01;
  const auto [place, is_new] = times_ns_.try_emplace(trial.point);
  if (!is_new && (!place->second || trial.fate == Fate::timed)) return;
  if (trial.fate == Fate::timed) {
    place->second = trial.ns;
    if (trial.differs_from) differing_ = {*trial.differs_from, trial.point};
    best_ = std::min(best_.value_or(Timed{trial.ns, trial.point}), Timed{trial.ns, trial.point});
    if (gain_ns_ && trial.ns * least_gain > *gain_ns_) return;
    gain_ns_ = trial.ns;
    tried_at_gain_ = tried();
    return;
  }
  place->second.reset();
  ++failures_.try_emplace(trial.fate, Failures{0, trial}).first->second.count;
  if (!best_ || best_->point != trial.point) return;
  const std::vector<Timed> next = fastest(1);
  best_ = next.empty() ? std::nullopt : std::optional(next.front());
}

std::vector<Point> TrialLog::unrankable() const {
  const auto is_timed = [this](Point point) { return has(point) && times_ns_.at(point); };
  return std::ranges::all_of(differing_, is_timed) ? differing_ : std::vector<Point>{};
}

std::vector<TrialLog::Timed> TrialLog::fastest(std::size_t count) const {
  std::vector<Timed> timed;
  for (const auto& [point, ns] : times_ns_)
    if (ns) timed.push_back({*ns, point});
  const auto end = timed.begin() + static_cast<std::ptrdiff_t>(std::min(count, timed.size()));
  std::partial_sort(timed.begin(), end, timed.end());
  return {timed.begin(), end};
}

}  // namespace vkbench::tune
