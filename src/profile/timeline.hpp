#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

// One device's work, on the host's clock, with no moment counted twice. Times are in nanoseconds.
namespace vkbench::profile {

/// Turns a device's timestamps into the host's time.
///
/// Work cannot start before it is submitted, nor end after it is seen to have ended. The two clocks
/// keep their offset until one of those would break. That also covers a clock that wraps or stops.
class ClockMap {
 public:
  explicit ClockMap(double period_ns) : period_ns_(period_ns) {}

  struct Bounds {
    std::int64_t submitted;
    std::int64_t seen;
  };
  /// The time of each of one command buffer's `ticks`, of which there is at least one. The times
  /// never fall, and lie within the bounds.
  std::vector<std::int64_t> place(std::span<const std::uint64_t> ticks, std::uint32_t valid_bits,
                                  Bounds bounds);

 private:
  double period_ns_;
  std::optional<std::pair<std::uint64_t, std::int64_t>> anchor_;  ///< A tick and its time
};

/// Divides a measured time among dispatches that ran within it, and gives each one's part.
/// `usual_ns` is what each takes between two timestamps. A timestamp costs every kernel about the
/// same, so any excess comes off each in equal amounts.
std::vector<double> divide_time(double measured_ns, std::vector<double> usual_ns);

/// Shares each moment equally among the intervals that cover it. They may come in any order, but
/// only a window of them is kept, so memory stays bounded.
class Timeline {
 public:
  struct Interval {
    std::int64_t start;
    std::int64_t end;
    std::uint32_t row;
  };
  /// The row of time that vkbench itself took. It counts only where no other row covers it.
  static constexpr std::uint32_t overhead = UINT32_MAX;
  /// Is told that a row gets `share` of an interval.
  using Charge = std::function<void(const Interval&, double share)>;

  explicit Timeline(Charge charge, std::size_t window = 1 << 16)
      : charge_(std::move(charge)), window_(window) {}

  void add(Interval interval);
  /// Charges all that is left.
  void finish() { sweep(INT64_MAX); }

  // These three add up to the time from the first interval's start to the last one's end.
  double busy_ns() const { return static_cast<double>(busy_); }
  double waiting_ns() const { return static_cast<double>(waiting_); }
  double overhead_ns() const { return static_cast<double>(overhead_); }

 private:
  void sweep(std::int64_t horizon);
  void charge(std::span<const Interval> active, std::int64_t end);

  Charge charge_;
  std::size_t window_;
  std::vector<Interval> pending_;
  std::optional<std::int64_t> swept_;  ///< All before this has been charged
  std::int64_t busy_ = 0;
  std::int64_t waiting_ = 0;
  std::int64_t overhead_ = 0;
};

}  // namespace vkbench::profile
