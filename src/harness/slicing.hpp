#pragma once

#include <functional>
#include <span>
#include <vector>

#include "vkbench/commands.hpp"
#include "vkbench/units.hpp"

// Work is counted in units: a dispatch's workgroups, and 16 KiB of a copy.
namespace vkbench::harness {

/// A submission is kept under about this, well inside any driver's watchdog.
inline constexpr Nanoseconds longest_submission = std::chrono::milliseconds(100);

using TimeSteps = std::function<Nanoseconds(std::span<const Step>)>;

/// Predicts how long `steps` take by timing ever larger samples of them with `time`, starting from
/// a tiny one. Zero if they are tiny already. Only shaders that use group_index() are known to bear
/// being run twice, or on what earlier steps have not written; with any other, the samples are
/// successive pieces of one true run, which is given up once it is seen to outlast `limit`.
Nanoseconds predict_duration(std::span<const Step> steps, const TimeSteps& time,
                             Nanoseconds limit = Nanoseconds::max());

/// The same work as submissions that each take at most about longest_submission. Each one's first
/// step names the pass that it belongs to.
std::vector<std::vector<Step>> cut_into_submissions(std::span<const Step> steps,
                                                    Nanoseconds predicted);

}  // namespace vkbench::harness
