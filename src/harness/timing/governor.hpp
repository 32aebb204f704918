#pragma once

#include <optional>

#include "harness/timing/stopwatch.hpp"
#include "vkbench/units.hpp"

namespace vkbench::harness {

/// The ways to read a device's shader clock and to raise it.
class ClockControls {
 public:
  virtual ~ClockControls() = default;
  /// The time of a fixed chain of dependent steps, which grows as the clock falls.
  virtual double canary_ns() = 0;
  /// How far apart two canaries can be at one clock, through the timer alone.
  virtual double canary_noise_ns() = 0;
  /// Loads the whole device for a few milliseconds.
  virtual void load() = 0;
};

/// Brings a device to its working clock and keeps it there, judging by the canary alone.
class ClockGovernor {
 public:
  /// Unless `active`, it only reads the canary, and counts any clock as steady.
  ClockGovernor(Stopwatch& stopwatch, ClockControls& controls, bool active)
      : stopwatch_(&stopwatch), controls_(&controls), active_(active) {}

  /// Loads the device until its clock has stopped rising. Only the first call does anything.
  void heat();
  /// Reads the canary; if it has sagged, first tries to bring it back.
  double settle();
  /// Reads the canary after work that kept the device busy for `busy_share` of the time.
  double read_after(double busy_share);

  bool steady(double canary_ns) const;
  /// The shortest canary time that two readings in a row have both reached.
  std::optional<double> best_ns() const { return best_ns_; }

 private:
  enum class Remedy : std::uint8_t { reheat, rest };

  double read();
  double apply(Remedy remedy);

  Stopwatch* stopwatch_;
  ClockControls* controls_;
  bool active_;
  bool heated_ = false;
  Nanoseconds busy_until_ = Nanoseconds::min();
  int failed_recoveries_ = 0;
  std::optional<double> previous_ns_;
  std::optional<double> best_ns_;
};

}  // namespace vkbench::harness
