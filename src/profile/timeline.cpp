#include "profile/timeline.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vkbench::profile {

std::vector<std::int64_t> ClockMap::place(std::span<const std::uint64_t> ticks,
                                          std::uint32_t valid_bits, Bounds bounds) {
  const auto between = [&](std::uint64_t from, std::uint64_t to) {
    const std::uint32_t unused = 64 - std::clamp(valid_bits, 1U, 64U);
    return period_ns_ *
           static_cast<double>(static_cast<std::int64_t>((to - from) << unused) >> unused);
  };
  std::vector<double> offsets{0};
  for (std::size_t index = 1; index < ticks.size(); ++index)
    offsets.push_back(std::max(offsets.back(), between(ticks.front(), ticks[index])));
  const auto room = static_cast<double>(std::max<std::int64_t>(bounds.seen - bounds.submitted, 0));
  const double scale = offsets.back() > room ? room / offsets.back() : 1;
  const double wanted_delay = anchor_ ? static_cast<double>(anchor_->second - bounds.submitted) +
                                            between(anchor_->first, ticks.front())
                                      : 0;
  const double delay = std::clamp(wanted_delay, 0.0, std::max(room - offsets.back(), 0.0));
  std::vector<std::int64_t> times;
  times.reserve(ticks.size());
  for (const double offset : offsets)
    times.push_back(bounds.submitted + std::llround(delay + scale * offset));
  anchor_ = {ticks.front(), times.front()};
  return times;
}

std::vector<double> divide_time(double measured_ns, std::vector<double> usual_ns) {
  constexpr double least_kept = 0.2;
  const auto sum = [&] { return std::accumulate(usual_ns.begin(), usual_ns.end(), 0.0); };
  const double excess = std::max(sum() - measured_ns, 0.0) / static_cast<double>(usual_ns.size());
  for (double& ns : usual_ns) ns = std::max({ns - excess, least_kept * ns, 1.0});
  const double scale = measured_ns / sum();
  for (double& ns : usual_ns) ns *= scale;
  return usual_ns;
}

void Timeline::add(Interval interval) {
  // An interval that comes after its time was charged can only take what was counted as waiting.
  if (swept_ && interval.start < *swept_) {
    const std::int64_t late = std::min(std::min(interval.end, *swept_) - interval.start, waiting_);
    waiting_ -= late;
    (interval.row == overhead ? overhead_ : busy_) += late;
    if (interval.row != overhead) charge_({interval.start, interval.start + late, interval.row}, 1);
    interval.start = *swept_;
  }
  if (interval.start < interval.end) pending_.push_back(interval);
  if (pending_.size() < window_) return;
  const auto middle = pending_.begin() + std::ssize(pending_) / 2;
  std::ranges::nth_element(pending_, middle, {}, &Interval::end);
  sweep(middle->end);
}

void Timeline::charge(std::span<const Interval> active, std::int64_t end) {
  const auto working = std::ssize(active) - std::ranges::count(active, overhead, &Interval::row);
  (working > 0 ? busy_ : active.empty() ? waiting_ : overhead_) += end - *swept_;
  for (const Interval& each : active)
    if (each.row != overhead) charge_({*swept_, end, each.row}, 1 / static_cast<double>(working));
  swept_ = end;
}

void Timeline::sweep(std::int64_t horizon) {
  if (pending_.empty()) return;
  std::ranges::sort(pending_, {}, &Interval::start);
  if (!swept_) swept_ = pending_.front().start;
  std::vector<Interval> active;
  auto next = pending_.begin();
  while (*swept_ < horizon && (next != pending_.end() || !active.empty())) {
    while (next != pending_.end() && next->start <= *swept_) active.push_back(*next++);
    std::int64_t end = next != pending_.end() ? std::min(next->start, horizon) : horizon;
    for (const Interval& each : active) end = std::min(end, each.end);
    charge(active, end);
    std::erase_if(active, [&](const Interval& each) { return each.end <= end; });
  }
  pending_.erase(pending_.begin(), next);
  pending_.insert(pending_.end(), active.begin(), active.end());
}

}  // namespace vkbench::profile
