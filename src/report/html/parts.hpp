#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/saved_run.hpp"

// The pieces of the report page. Each gives HTML, and nothing if it has nothing to show.
namespace vkbench::report {

/// A result, and the index of its run.
struct Shown {
  const Result* result;
  std::size_t run;
};

/// A, B, C: what the page calls a run.
std::string run_letter(std::size_t run);
/// The letter in the run's colour. Empty if it is the only run.
std::string run_badge(std::size_t run, std::size_t runs);

/// What passed, what failed, what the probes conclude, and each run against the first.
std::string verdicts_html(std::span<const SavedRun> runs);

/// One probe's cases: a table for each label.
std::string cases_html(const std::vector<Shown>& cases, std::size_t runs);

/// One probe's figures against size.
std::string sweep_figures(const std::vector<Shown>& cases, std::size_t runs);

/// Bandwidth and latency against working set.
std::string cache_figures(const std::vector<Shown>& cases, std::size_t runs);

/// Each run's kernels under the ceilings that it measured.
std::string roofline_figures(std::span<const SavedRun> runs);

std::string canary_figures(std::span<const SavedRun> runs);

}  // namespace vkbench::report
