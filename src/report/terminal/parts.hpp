#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/table.hpp"

// The pieces that result_table puts together.
namespace vkbench::report {

/// The cases that share a probe and a label, a row each.
std::string case_table(std::span<const Result> results, std::span<const Verdict> verdicts,
                       const Palette& palette, Detail detail);

/// The memory curve, with a line for each size and a column for each variant. It gives
/// nothing for a single size, or if any result has more to tell than one figure.
std::optional<std::string> curve_table(std::span<const Result> sweep, const Palette& palette);

/// A case's counters and shader statistics, indented to go under its row. Empty if it has none.
std::string counter_table(const Result& result, const Palette& palette);

/// Each size's shortlist from `tune`, and the lines to paste.
std::string search_tables(const Run& run, const Palette& palette, Detail detail);

/// A bar chart of each variant that was timed at several sizes or settings.
std::string sweep_bars(std::span<const Result> results, const Palette& palette);

Style status_style(const Result& result);
/// The lines under a row that say why it did not pass, unless findings do.
std::string failure_lines(const Result& result);

}  // namespace vkbench::report
