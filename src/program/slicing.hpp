#pragma once

#include <functional>
#include <span>
#include <vector>

#include "program/program.hpp"
#include "vkbench/units.hpp"

namespace vkbench::program {

/// A submission is kept under about this, well inside any driver's watchdog.
inline constexpr Nanoseconds longest_submission = std::chrono::milliseconds(100);

/// What work is cut into: a dispatch's workgroups, 16 KiB of a copy, or a whole fill.
std::uint64_t work_units(const Step& step);

/// Runs the steps as one submission, and gives the time that it took.
using TimeSteps = std::function<Nanoseconds(std::span<const Step>)>;

/// Predicts how long `steps` take by rehearsing them: one true run, in pieces that start tiny and
/// grow. So no workgroup runs twice, or before the steps ahead of it are done. The rehearsal stops
/// once the rest can be predicted, or is seen to outlast `limit`.
Nanoseconds predict_duration(std::span<const Step> steps, const TimeSteps& time,
                             Nanoseconds limit = Nanoseconds::max());

/// The same work as submissions that each take at most about longest_submission. Each one's first
/// step names the pass that it belongs to.
std::vector<Steps> cut_into_submissions(std::span<const Step> steps, Nanoseconds predicted);

}  // namespace vkbench::program
