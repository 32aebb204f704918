#pragma once

#include <span>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "report/table.hpp"
#include "results/saved_run.hpp"

// What results come to, in the few lines that open every output. Each is drawn from what a result
// file holds, so a saved run reads as it did when it was measured.
namespace vkbench::report {

/// A name and a value that need no column headings.
struct Fact {
  std::string name;
  std::string value;
  double speed = 0;  ///< Higher is faster, for ranking the same fact of several devices
};

struct Answer {
  std::string headline;
  Style style = Style::bold;
  std::vector<Fact> facts{};
  Table table{};
  std::vector<std::string> notes{};  ///< How to read it, and what to do next
  std::string to_paste{};            ///< What the last note introduces, which must stay on one line
};

/// The run with only the limits that bind, and with today's words in its verdicts.
Run prepared_for_reading(Run run);

/// True if the results are of several benchmarks, as those of `all` are.
bool is_survey(std::span<const Result> results);

/// Counts the cases by status, and says what that means.
Answer tally_answer(const Run& run);
/// The cases that failed, each with its reason. Empty if none did.
std::vector<Answer> failure_answers(std::span<const Result> results);
/// The answers for `results`, which are all of the run's or one probe's.
std::vector<Answer> answers_of(const Run& run, std::span<const Result> results, Detail detail);
/// An offload table for each of the probe's jobs, with its intervals.
std::vector<Answer> offload_answers_by_job(std::span<const Result> results, std::string_view probe);

/// Whether the comparison passed, and then the cases of each outcome.
std::vector<Answer> comparison_answers(const analysis::Comparison& comparison, Detail detail);
/// The limits and best kernels of several runs, in a column for each of `headings`.
Answer side_by_side_answer(std::span<const SavedRun> runs, std::span<const std::string> headings);

}  // namespace vkbench::report
