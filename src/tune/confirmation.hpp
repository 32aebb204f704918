#pragma once

#include "tune/records.hpp"
#include "worker/supervisor.hpp"

namespace vkbench::tune {

/// The points that were measured, and the run in which they were.
struct Confirmation {
  std::vector<Point> shortlist;
  Run run;
};

/// Verifies each size's fastest few in full, with its first listed, and has them take turns in a
/// new process. One that fails goes into `records`, and the next fastest gets its place. After an
/// interruption, only the fastest goes with the first, and no ceiling is measured.
Confirmation confirm(const Task& task, Records& records, const worker::ShowProgress& show_progress);

}  // namespace vkbench::tune
