#pragma once

#include <set>

#include "analysis/offload/jobs.hpp"
#include "report/answers/answer.hpp"

// The pieces that answers_of puts together. Each adds nothing where it does not apply.
namespace vkbench::report {

struct AnswerList {
  std::vector<Answer> answers{};
  std::set<std::string>
      covered{};  ///< The names of the verdicts that need no sentence of their own

  void cover(std::span<const Verdict> verdicts) {
    for (const Verdict& verdict : verdicts) covered.insert(verdict.name);
  }
};

void add_limits(AnswerList& list, std::span<const Result> results);
void add_best_kernels(AnswerList& list, std::span<const Result> results);
void add_offload(AnswerList& list, const Run& run, std::span<const Result> results, Detail detail);
void add_decoder_stages(AnswerList& list, const Run& run);
void add_differences(AnswerList& list, const Run& run);
void add_searches(AnswerList& list, const Run& run);

/// Launch, memory, transfers and arithmetic, as far as they were measured.
std::vector<Fact> limit_facts(std::span<const Result> results);
/// The fastest GPU kernel of each probe and label.
std::vector<const Result*> best_kernels(std::span<const Result> results);

/// The shortest name that tells the job of `row` from those of the other `rows`.
std::string short_title(const Result& row, std::span<const Result* const> rows);
/// The verdict's text, less the remark on a software device that the output's heading has made.
std::string sentence_of(const Verdict& verdict, const DeviceInfo& device);
/// The verdict's value of that name, if it is a number that could have been measured.
std::optional<double> number_in(const Verdict& verdict, std::string_view name);

/// Such as "6.89x". A tilde goes before a ratio that is within the noise of 1.
Cell speed_cell(const analysis::SpeedRatio& ratio);
Cell band_cell(const analysis::SpeedRatio& r);
inline constexpr const char* within_noise_note =
    "~ is within the noise of 1x; --processes 5 can settle it.";

}  // namespace vkbench::report
