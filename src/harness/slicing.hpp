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

/// Predicts how long `steps` take by timing ever larger samples of them with `time`, starting from
/// a tiny one. Zero if they are tiny already, or cannot be run in part.
Nanoseconds predict_duration(std::span<const Step> steps,
                             const std::function<Nanoseconds(std::span<const Step>)>& time);

/// The same work as submissions that each take at most about longest_submission. Each one's first
/// step names the pass that it belongs to.
std::vector<std::vector<Step>> cut_into_submissions(std::span<const Step> steps,
                                                    Nanoseconds predicted);

}  // namespace vkbench::harness
