#include "profile/tally.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "stats/statistics.hpp"

namespace vkbench::profile {

void Tally::add_call(double duration_ns) {
  constexpr std::size_t largest_sample = 1000;
  ++calls_;
  timed_ns_ += duration_ns;
  const std::pair call(timed_calls_++, duration_ns);
  if (sample_.size() < largest_sample) return sample_.push_back(call);
  const std::uint64_t place = std::uniform_int_distribution<std::uint64_t>(0, call.first)(random_);
  if (place < largest_sample) sample_[place] = call;
}

void Tally::add_untimed_call(double estimate_ns) {
  if (timed_calls_ == 0) return add_call(estimate_ns);
  ++calls_;
}

void Tally::charge(double start, double end, double share, double step_ns) {
  total_ns_ += share * (end - start) * step_ns;
  for (auto step = static_cast<std::size_t>(std::max(start, 0.0)); step < steps; ++step) {
    const double step_end = std::min(static_cast<double>(step + 1), end);
    timeline_ns_[step] += share * (step_end - std::exchange(start, step_end)) * step_ns;
    if (step_end == end) break;
  }
}

void Tally::double_step() {
  for (std::size_t step = 0; step < steps; ++step)
    timeline_ns_[step] = 2 * step < steps ? timeline_ns_[2 * step] + timeline_ns_[2 * step + 1] : 0;
}

Profile Tally::profile(std::size_t steps_used) const {
  Profile profile{calls_, timed_calls_, std::round(total_ns_)};
  for (const double ns : std::span(timeline_ns_).first(steps_used))
    profile.timeline_ns.push_back(std::round(ns));
  return profile;
}

Time Tally::time() const {
  std::vector in_order = sample_;
  std::ranges::sort(in_order);
  Time time;
  time.clock = Clock::device;
  time.stop = Stop::iterations;
  for (const auto& [number, ns] : in_order) time.samples_ns.push_back(ns);
  time.summary = summarize(time.samples_ns);
  return time;
}

}  // namespace vkbench::profile
