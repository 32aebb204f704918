#include "harness/timing/device_clock.hpp"

#include <numeric>

#include "program/abilities.hpp"

namespace vkbench::harness {

DeviceClock::DeviceClock(const DeviceInfo& device)
    : period_ns_(device.timestamp_period_ns),
      mask_(device.timestamp_bits >= 64 ? ~std::uint64_t{0}
                                        : (std::uint64_t{1} << device.timestamp_bits) - 1) {
  if (program::quirks_of(device).racing_timestamps)
    distrust_ = "this driver may start the work before it takes the first timestamp";
  if (device.timestamp_bits == 0) distrust_ = "this device has no timestamps";
}

double DeviceClock::between(std::uint64_t earlier, std::uint64_t later) const {
  return static_cast<double>((later - earlier) & mask_) * period_ns_;
}

std::string DeviceClock::find_fault(const vulkan::Completion& completion) const {
  const std::vector<std::uint64_t>& ticks = completion.ticks;
  if (ticks.empty()) return "the device did not write its timestamps";
  if (ticks.front() == 0 && ticks.back() == 0) return "the device's timestamps are zero";

  // The two clocks are separate crystals, and a coarse one can gain a step.
  const auto allowed = [&](std::chrono::steady_clock::time_point since) {
    return Nanoseconds(completion.completed - since).count() * 1.01 + 2 * period_ns_ + 2000;
  };
  double span = 0;
  for (std::size_t next = 1; next < ticks.size(); ++next)
    span += between(ticks[next - 1], ticks[next]);
  if (span > allowed(completion.submitted))
    return "the device's timestamps run backwards, or faster than the host's clock";

  // A pair around short work can be far too long and still fit inside its submission, but not the
  // stretch from the pair before. A device may reset its clock while idle, so that must be recent.
  constexpr std::chrono::milliseconds recent(100);
  if (!previous_ || completion.completed - previous_->submitted > recent) return {};
  if (ticks.front() == previous_->begin && ticks.back() == previous_->end && span > 0)
    return "the device's timestamps are stale";
  if (between(previous_->end, ticks.front()) + span > allowed(previous_->submitted))
    return "the device's timestamps run backwards, or faster than the host's clock";
  return {};
}

std::vector<double> DeviceClock::intervals(const vulkan::Completion& completion) {
  if (trusted()) distrust_ = find_fault(completion);
  if (!trusted()) return {};
  const std::vector<std::uint64_t>& ticks = completion.ticks;
  if (previous_) step_ticks_ = std::gcd(step_ticks_, (ticks.front() - previous_->end) & mask_);
  previous_ = Previous{ticks.front(), ticks.back(), completion.submitted};
  if (between(ticks.front(), ticks.back()) == 0) return {};

  std::vector<double> intervals;
  for (std::size_t next = 1; next < ticks.size(); ++next) {
    step_ticks_ = std::gcd(step_ticks_, (ticks[next] - ticks[next - 1]) & mask_);
    intervals.push_back(between(ticks[next - 1], ticks[next]));
  }
  return intervals;
}

std::string DeviceClock::complaint() const {
  return trusted() ? "the device's clock did not advance during the work" : distrust_;
}

double DeviceClock::resolution_ns() const {
  return std::max(period_ns_, static_cast<double>(step_ticks_) * period_ns_);
}

}  // namespace vkbench::harness
