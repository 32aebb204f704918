#pragma once

#include "report/text.hpp"

// What every format says of how far a row was checked.
namespace vkbench::report {

/// The terms of the outputs that have their own, in a few words. Empty if none has.
std::string output_caveats(const Result& result);
/// Those, and how the check for undefined behaviour was weakened or fell short.
std::string check_caveats(const Result& result);
/// Appends check_caveats to `text`.
std::string and_safety(const std::string& text, const Result& result);

/// Each finding with its message, the notes, and the lines that would allow the findings.
std::string findings_block(const Safety& safety, const Palette& palette);

}  // namespace vkbench::report
