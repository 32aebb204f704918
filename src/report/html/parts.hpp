#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/compare/comparison.hpp"
#include "analysis/history/history.hpp"
#include "report/answers/answer.hpp"
#include "results/saved_run.hpp"

// The pieces of the report page. Each function returns HTML, which is empty with nothing to show.
namespace vkbench::report {

/// A result, and the index of its run.
struct Shown {
  const Result* result;
  std::size_t run;
};

/// A run, judged against the one before it from the same device.
struct Judgement {
  std::size_t earlier_run;
  analysis::Comparison comparison;
};
/// An entry for each run, which is empty if no earlier run is comparable.
using Judgements = std::span<const std::optional<Judgement>>;

std::vector<const Result*> results_of(const std::vector<Shown>& cases);

/// A, B, C: what the page calls a run.
std::string run_letter(std::size_t run);
/// The run's letter in its colour. Empty if it is the only run.
std::string run_badge(std::size_t run, std::size_t runs);
/// The title, and which run it is of if there are several.
std::string titled(std::string_view title, std::size_t run, std::size_t runs);

/// `kind` is a status or an outcome, which the style sheet colours.
std::string tag_html(std::string_view kind);
/// The class that colours text as the terminal would.
std::string_view style_class(Style style);
/// `html`, folded away under a title that is HTML already.
std::string folded(std::string_view title, const std::string& html);
/// An item for a <dl>.
std::string definition_html(std::string_view term, std::string_view text);
std::string figure_grid(const std::string& figures);

/// Where each case stepped, and its time over the runs.
std::string history_html(const analysis::History& history);

/// A card for each answer.
std::string answers_html(std::span<const Answer> answers);

/// A line for each run: how its cases fared, where it was made, and its warnings.
std::string run_list_html(std::span<const SavedRun> runs, Judgements judgements,
                          bool names_devices);
/// What failed in a run, and what it concludes.
std::string run_answers_html(const Run& run);
/// How `run` compares with the one before it.
std::string judgement_html(const Judgement& judgement, std::size_t run);
/// Runs from several devices, side by side.
std::string devices_html(std::span<const SavedRun> runs);

/// One probe's cases: a table for each label.
std::string cases_html(const std::vector<Shown>& cases, Judgements judgements);

/// One probe's figures against size.
std::string sweep_figures(const std::vector<Shown>& cases, std::size_t runs);

/// Bandwidth and latency against working set.
std::string cache_figures(const std::vector<Shown>& cases, std::size_t runs);

/// Each run's kernels, ranked by their share of the ceilings that it measured, and drawn under
/// them.
std::string roofline_html(std::span<const SavedRun> runs);

/// For each search: the winning settings, and how each one matters.
std::string settings_html(std::span<const SavedRun> runs);

/// For each profiled program: its kernels by their share of the GPU's time, and its timeline.
std::string profile_html(std::span<const SavedRun> runs);

std::string canary_figures(std::span<const SavedRun> runs);

}  // namespace vkbench::report
