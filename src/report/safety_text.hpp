#pragma once

#include "report/text.hpp"

// What every format says of the check for undefined behaviour.
namespace vkbench::report {

/// How the check was weakened or fell short, in a few words. Empty if it was whole.
std::string safety_caveats(const Result& result);
/// Appends safety_caveats to `text`.
std::string and_safety(const std::string& text, const Result& result);

/// Each finding with its message, the notes, and the lines that would allow the findings.
std::string findings_block(const Safety& safety, const Palette& palette);

}  // namespace vkbench::report
