#pragma once

#include "tune/records.hpp"

namespace vkbench::tune {

/// The points that were measured, and the run in which they were.
struct Confirmation {
  std::vector<Point> shortlist;
  Run run;
};

/// Verifies each size's fastest few in full, with its first listed and the best across all sizes,
/// and has them take turns in a new process. One that fails goes into `records`, and the next
/// fastest gets its place. After an interruption, only the fastest goes with the first, and no
/// ceiling is measured.
Confirmation confirm(const Task& task, const Space& space, Records& records);

/// What a worker runs for that job: the shortlist, and just the ceilings that its roofline needs.
std::vector<harness::Request> requests_for(const Task& task, const ConfirmationJob& job);

}  // namespace vkbench::tune
