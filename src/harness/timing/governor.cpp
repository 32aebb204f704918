#include "harness/timing/governor.hpp"

#include <algorithm>
#include <utility>

namespace vkbench::harness {
namespace {

using std::chrono::milliseconds;

constexpr double canary_tolerance = 0.03;
// A clock holds each step for up to 400 ms of load, so agreeing canaries prove nothing before this.
constexpr milliseconds least_heating(500);
constexpr milliseconds most_heating(2000);
constexpr milliseconds plateau(250);
constexpr milliseconds longest_remedy(600);
constexpr milliseconds rest_step(10);
constexpr int recoveries_before_giving_up = 2;

}  // namespace

double ClockGovernor::read() {
  const double canary = controls_->canary_ns();
  // One reading can be short by a fault of the timer, and would then condemn every later round.
  if (const std::optional<double> previous = std::exchange(previous_ns_, canary)) {
    const double held = std::max(*previous, canary);
    best_ns_ = std::min(best_ns_.value_or(held), held);
  }
  return canary;
}

double ClockGovernor::read_after(double busy_share) {
  busy_until_ = busy_share > 0.5 ? stopwatch_->now() : Nanoseconds::min();
  return read();
}

bool ClockGovernor::steady(double canary_ns) const {
  return !active_ || !best_ns_ ||
         canary_ns <= *best_ns_ * (1 + canary_tolerance) + controls_->canary_noise_ns();
}

void ClockGovernor::heat() {
  if (!active_ || std::exchange(heated_, true)) return;
  const Nanoseconds start = stopwatch_->now();
  Nanoseconds last_rise = start;
  double level = read();
  for (Nanoseconds now = start;
       now - start < most_heating && (now - start < least_heating || now - last_rise < plateau);
       now = stopwatch_->now()) {
    controls_->load();
    const double canary = read();
    if (!steady(level) && steady(canary)) {
      level = canary;
      last_rise = stopwatch_->now();
    }
  }
  busy_until_ = stopwatch_->now();
}

double ClockGovernor::settle() {
  double canary = read();
  if (!steady(canary) && failed_recoveries_ < recoveries_before_giving_up) {
    // A clock falls under too little load and under too much; the last moments say which is likely.
    const bool overloaded = stopwatch_->now() < busy_until_ + milliseconds(50);
    canary = apply(overloaded ? Remedy::rest : Remedy::reheat);
    if (!steady(canary)) canary = apply(overloaded ? Remedy::reheat : Remedy::rest);
    ++failed_recoveries_;
  }
  if (steady(canary)) failed_recoveries_ = 0;
  return canary;
}

double ClockGovernor::apply(Remedy remedy) {
  const Nanoseconds end = stopwatch_->now() + longest_remedy;
  for (;;) {
    if (remedy == Remedy::reheat)
      controls_->load();
    else
      stopwatch_->sleep(rest_step);
    const double canary = read();
    if (steady(canary) || stopwatch_->now() >= end) return canary;
  }
}

}  // namespace vkbench::harness
