#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/history/history.hpp"
#include "report/table.hpp"

namespace vkbench::report {

using analysis::History;
using analysis::Trend;
using analysis::TrendStep;

/// The run's file, label and start time.
std::string run_mention(const SavedRun& saved);

/// How many runs there are, and the first and last.
std::string history_extent(const History& history);

/// Says whether any case got slower, failed when last run, or is gone.
Cell history_headline(const History& history);

/// Counts the changes, as in "Steps of over 5% stand out from the noise in 2 of 97 cases: ...".
std::string history_summary(const History& history);

/// Something that happened to a case.
struct Event {
  const char* kind;  ///< slower, faster, crept, failed, gone or failing
  Style style;
  std::string text;
};
std::vector<Event> events_of(const History& history, const Trend& trend);

/// The case's name, and a remark if it is unverified.
std::string trend_title(const Trend& trend);

// These functions need at least one history.
std::string history_json(std::span<const History> histories);
std::string render(std::span<const History> histories, const std::string& format,
                   const Palette& palette);

/// The values of `history --format`.
std::vector<std::string> history_format_names();

}  // namespace vkbench::report
