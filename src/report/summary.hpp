#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "analysis/ranking/ranking.hpp"
#include "results/saved_run.hpp"

// What several formats say about a run, said once.
namespace vkbench::report {

/// Such as "12 ok, 1 mismatch, interrupted".
std::string tally(const Run& run);

/// The run's warnings and its cases', each text once.
std::vector<std::string> merged_warnings(const Run& run);

/// Such as "results.json (v1.2)", where the run has that label.
std::string file_and_label(const SavedRun& saved);

/// Such as "2026-12-25 16:32", in UTC. Text that is no such time is left as it is.
std::string start_text(const SavedRun& saved);

struct Rate {
  double per_second = 0;
  std::string unit;  ///< Such as B or block
};
/// Empty if the result has none of that kind.
std::optional<Rate> rate_of(const Result& result, analysis::RateField field);
std::string format_rate(const Rate& rate);  ///< Such as 4167 GB/s
/// Bytes and operations a second, or with neither, items.
std::vector<std::string> rate_texts(const Result& result);

/// "best", or how many times slower the row is than that. Empty if it is in no contest.
std::string standing_text(const analysis::Ranking& ranking, const Result& row);

/// Such as "memory type 1 (device-local) in heap 0 (80 GiB)".
std::string memory_type_text(const Placement& placement);
/// That for each buffer that the case shows, after its name, on one line. Empty if there is none.
std::string memory_text(const Result& result);
/// `text`, and then that line.
std::string and_memory(const std::string& text, const Result& result);

/// Such as "88% of the launch limit".
std::string share_text(const Roofline& roofline);

}  // namespace vkbench::report
