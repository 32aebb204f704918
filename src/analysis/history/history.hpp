#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/compare/changes.hpp"
#include "analysis/compare/terms.hpp"
#include "analysis/history/drift.hpp"

namespace vkbench::analysis {

/// All that a history needs of a run: a small part of it, so that thousands fit in memory.
struct RunDigest {
  struct Case {
    std::string name;
    bool failed = false;
    bool skipped = false;
    Terms terms;
    std::optional<std::uint32_t> shader_hash;
    std::vector<Reading> readings;
  };

  SavedRun saved;  ///< The run without its results and verdicts
  std::vector<Case> cases;
};

RunDigest digest_of(const SavedRun& saved);

/// One case in one run.
struct TrendPoint {
  std::size_t run = 0;
  std::optional<double> ns{};
  bool failed = false;
};

/// A lasting change in a case's time.
struct TrendStep {
  std::size_t run = 0;  ///< The first run after the step
  double old_ns = 0;    ///< Typical time since the step before
  double new_ns = 0;    ///< Typical time until the next step
  Ratio ratio;
  std::optional<bool> shaders_changed{};
  std::vector<std::string> coincidences{};  ///< What else changed at that run

  bool is_slower() const { return ratio.value > 1; }
};

/// One case over time.
struct Trend {
  std::string name;
  std::vector<TrendPoint> points;  ///< One for each run that has the case
  std::vector<TrendStep> steps{};
  bool unverified = false;  ///< True if any run that timed it was unverified
  std::optional<Drift> drift{};
  std::optional<std::size_t> gone_since{};  ///< The run from which the case is missing or skipped

  bool fails_now() const { return points.back().failed; }
  /// The run at which the case's current streak of failures began.
  std::size_t failing_since() const {
    return std::ranges::find(points.rbegin(), points.rend(), false, &TrendPoint::failed)
        .base()
        ->run;
  }
  /// The runs in which the case failed, apart from its current streak.
  std::vector<std::size_t> past_failures() const;
  bool is_notable() const {
    return !steps.empty() || drift || gone_since ||
           std::ranges::any_of(points, &TrendPoint::failed);
  }
};

/// One device's runs.
struct History {
  std::vector<SavedRun> runs;  ///< In order of their start, without results and verdicts
  std::vector<Trend> trends;   ///< Failing cases first, and then by their worst change
  double threshold = usual_threshold;
  std::vector<std::string> warnings{};
};

/// Returns a history for each device. Runs that started at the same time stay in the order given.
std::vector<History> trace_histories(std::vector<RunDigest> runs, double threshold);

}  // namespace vkbench::analysis
