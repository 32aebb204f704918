#pragma once

#include <string>
#include <vector>

#include "analysis/history/history.hpp"
#include "results/saved_run.hpp"

namespace vkbench::report {

/// Gathers runs for one self-contained HTML page. It shows them side by side, and their trends if
/// three or more are from one device. Of a device's long history, it shows in full only the latest
/// run of each benchmark.
class PageContent {
 public:
  void add(SavedRun saved);
  /// At least one run must have been added.
  std::string html() &&;

 private:
  std::vector<SavedRun> in_full_;
  std::vector<analysis::RunDigest> digests_;
};

}  // namespace vkbench::report
