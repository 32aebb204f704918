#pragma once

#include <cstddef>

namespace vkbench {

/// The t that Student's distribution passes, either way, with probability `risk`.
double student_t(double degrees_of_freedom, double risk);

/// The largest k such that the k-th smallest and k-th largest of `count` samples (from 0) miss the
/// true median with a probability of at most `risk`; 0 if there is none.
std::size_t median_interval_rank(std::size_t count, double risk);

}  // namespace vkbench
