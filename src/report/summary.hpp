#pragma once

#include <string>
#include <vector>

#include "analysis/ranking/rivalry.hpp"
#include "report/text.hpp"
#include "results/saved_run.hpp"

// What several formats say about a run, said once.
namespace vkbench::report {

/// The count of cases by status, such as "12 ok, 1 mismatch, interrupted".
std::string tally(const Run& run);

/// Good only if every case that ran was checked and right.
Style tally_style(const Run& run);

/// The run's warnings and its cases', each text once, and only those worth acting on.
std::vector<std::string> merged_warnings(const Run& run);

/// The run's path and its label, if it has one, such as "results.json (v1.2)".
std::string file_and_label(const SavedRun& saved);

/// The run's start in UTC, such as "2026-12-25 16:32". Text that is no time is left as it is.
std::string start_text(const SavedRun& saved);

struct Rate {
  double per_second = 0;
  std::string unit;  ///< Such as B or block
};
/// The result's rate of one kind, with its unit. Empty if the result has no such rate.
std::optional<Rate> rate_of(const Result& result, analysis::RateField field);
std::string format_rate(const Rate& rate);  ///< Such as 4.17 TB/s
/// Bytes and operations a second, or with neither, items.
std::vector<std::string> rate_texts(const Result& result);

/// Returns "best", or the row's time over its best rival's. Empty if it has no rival.
std::string rank_text(const analysis::Rivalry& rivalry, const Result& row);

/// A buffer's memory, such as "memory type 1 (device-local) in heap 0 (80 GiB)".
std::string memory_type_text(const Placement& placement);
/// The name and memory of each buffer that the case shows, on one line. Empty if there is none.
std::string memory_text(const Result& result);
/// Appends memory_text to `text`.
std::string and_memory(const std::string& text, const Result& result);

/// A kernel's share of its ceiling, such as "88% of the launch limit".
std::string share_text(const Roofline& roofline);

}  // namespace vkbench::report
