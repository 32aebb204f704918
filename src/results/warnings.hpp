#pragma once

namespace vkbench {

/// A case's warning that the result file always keeps, and that reports show only where it matters.
inline constexpr const char* wide_interval_warning =
    "the budget ended before the interval closed to ±0.5%; raise --max-time for a tighter one";

}  // namespace vkbench
