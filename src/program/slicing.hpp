#pragma once

#include <span>
#include <string>
#include <vector>

#include "program/program.hpp"
#include "vkbench/units.hpp"

namespace vkbench::program {

/// A submission is kept under about this, well inside any driver's watchdog.
inline constexpr Nanoseconds longest_submission = std::chrono::milliseconds(100);

/// What work is cut into: a dispatch's workgroups, 16 KiB of a copy, or any other step whole.
std::uint64_t work_units(const Step& step);
std::uint64_t work_units(std::span<const Step> steps);

/// Neighbouring units, which are taken to cost the same.
struct Stretch {
  std::uint64_t units = 0;
  Nanoseconds time{};
};
/// Where the time of some work goes, from its first unit to its last.
using Costs = std::vector<Stretch>;

Nanoseconds total(const Costs& costs);

/// Hands out work in order, a piece at a time.
class Cutter {
 public:
  explicit Cutter(std::span<const Step> steps) : steps_(steps), left_(work_units(steps)) {}

  std::uint64_t units_left() const { return left_; }
  /// The next `units` of work: fewer at the end, and more if a step cannot be divided.
  Steps take(std::uint64_t units);

 private:
  std::span<const Step> steps_;
  std::uint64_t done_ = 0;  ///< Units already taken from the first of `steps_`
  std::uint64_t left_;
  std::string pass_;
};

/// The step's dispatch if it is some, and not all, of an indirect one; otherwise null.
const Dispatch* indirect_piece(const Step& step);

/// Cuts `steps` into submissions of equal cost, which each take at most about longest_submission.
/// Each one's first step names the pass that it belongs to. A piece of an indirect dispatch is a
/// submission by itself, so that the host can read the grid before it.
std::vector<Steps> cut_into_submissions(std::span<const Step> steps, const Costs& costs);

}  // namespace vkbench::program
