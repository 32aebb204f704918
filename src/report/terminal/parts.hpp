#pragma once

#include <optional>
#include <span>
#include <string>

#include "report/text.hpp"

// The pieces that result_table puts together.
namespace vkbench::report {

/// The memory curve, with a line for each size and a column for each variant. It gives
/// nothing for a single size, or if any result has more to tell than one figure.
std::optional<std::string> curve_table(std::span<const Result> sweep, const Palette& palette);

/// A case's counters and shader statistics, indented to go under its row. Empty if it has none.
std::string counter_table(const Result& result, const Palette& palette);

/// The output of `tune`: each size's shortlist, the verdicts, and the lines to paste.
std::string search_tables(const Run& run, const Palette& palette);

/// A bar chart of each variant that was timed under several labels.
std::string sweep_bars(std::span<const Result> results, const Palette& palette);

Style status_style(const Result& result);
/// The lines under a row that say why it did not pass, unless findings do.
std::string failure_lines(const Result& result);
std::string closing_line(const Run& run, const Palette& palette);

}  // namespace vkbench::report
