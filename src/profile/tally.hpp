#pragma once

#include <array>
#include <random>
#include <vector>

#include "vkbench/result.hpp"

namespace vkbench::profile {

/// The calls of one row, in a fixed amount of memory.
class Tally {
 public:
  static constexpr std::size_t steps = 256;

  void add_call(double duration_ns);
  /// Counts a call that had no timestamps of its own. The estimate serves only if it is the first.
  void add_untimed_call(double estimate_ns);
  /// The mean of the timed calls; 0 with none.
  double mean_ns() const {
    return timed_ns_ / static_cast<double>(std::max<std::uint64_t>(timed_calls_, 1));
  }
  /// Adds `share` of the time between two moments, which are counted in steps of `step_ns`.
  void charge(double start, double end, double share, double step_ns);
  /// Each step takes the place of two.
  void double_step();

  /// The timeline is cut to `steps_used`.
  Profile profile(std::size_t steps_used) const;
  double total_ns() const { return total_ns_; }
  /// A uniform sample of the calls, in their order. There must have been one.
  Time time() const;

 private:
  std::uint64_t calls_ = 0;
  std::uint64_t timed_calls_ = 0;
  double timed_ns_ = 0;
  double total_ns_ = 0;
  std::vector<std::pair<std::uint64_t, double>> sample_;  ///< Each call's number and duration
  std::minstd_rand random_;
  std::array<double, steps> timeline_ns_{};
};

}  // namespace vkbench::profile
