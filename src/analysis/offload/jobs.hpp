#pragma once

#include <span>
#include <string>
#include <vector>

#include "stats/ratio.hpp"

// The GPU against the CPU. A job is a size and an input, whichever processor and settings do it.
// Each side is timed from submission to completion, and stands for the fastest of its kind.
namespace vkbench::analysis {

struct OffloadJob {
  std::string size;    ///< Such as 1920x1088
  std::string series;  ///< What the jobs of a sweep share, such as a pattern; it may be empty
  std::uint64_t items = 0;

  std::string label() const { return series.empty() ? size : size + '/' + series; }
  bool operator==(const OffloadJob&) const = default;
};

/// The fastest timed results for one job.
struct FastestRows {
  OffloadJob job;
  const Result* gpu = nullptr;
  const Result* one_core = nullptr;   ///< Null if none was timed, as are the next two
  const Result* all_cores = nullptr;  ///< The fastest on any number of threads
  const Result* transfer = nullptr;
};

OffloadJob job_of(const Result& result);
std::uint64_t threads_of(const Result& result);

/// The GPU's speed over the CPU's, with its 95% interval. Both do the same job.
struct SpeedRatio : Ratio {
  bool wins() const { return low > 1; }
  bool loses() const { return high < 1; }
  bool is_clear() const { return wins() || loses(); }
};
SpeedRatio speed_ratio(const Result& gpu, const Result& cpu);

/// The fastest rows of each job that has a timed GPU result, among one probe's results.
std::vector<FastestRows> fastest_by_job(std::span<const Result> results);

}  // namespace vkbench::analysis
