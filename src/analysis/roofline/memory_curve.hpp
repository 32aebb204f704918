#pragma once

#include <map>
#include <span>
#include <vector>

#include "results/axes.hpp"
#include "vkbench/result.hpp"

namespace vkbench::analysis {

/// True if the result measures bandwidth or latency at one working set.
inline bool is_on_memory_curve(const Result& result) {
  return result.role == CaseRole::bandwidth_ceiling || result.role == CaseRole::image_ceiling ||
         result.role == CaseRole::latency;
}

/// A curve point's working set, in bytes. Time::working_set_bytes also counts the verifying buffer.
inline double curve_size(const Result& result) {
  return axis_number(result.axes, CaseAxis::Kind::size);
}

/// The most bytes a second that were reached at each working set.
std::map<double, double> bandwidth_roof(std::span<const Result> results);

/// The flat stretches of the latency curve, which are the cache levels.
std::vector<Verdict> latency_levels(std::span<const Result> results);

}  // namespace vkbench::analysis
