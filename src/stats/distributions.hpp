#pragma once

#include <cstddef>
#include <optional>

namespace vkbench {

/// The t that Student's distribution passes, either way, with probability `risk`.
double student_t(double degrees_of_freedom, double risk);

/// The largest k such that the k-th smallest and k-th largest of `count` samples (from 0) miss the
/// true median with a probability of at most `risk`; 0 if there is none.
std::size_t median_interval_rank(std::size_t count, double risk);

/// Like median_interval_rank, for an interval that is worked out afresh after every sample: `risk`
/// is the chance that it ever misses. Empty if there are too few samples for any interval.
std::optional<std::size_t> running_median_interval_rank(std::size_t count, double risk);

}  // namespace vkbench
