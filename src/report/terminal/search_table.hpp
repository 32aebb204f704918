#pragma once

#include "report/text.hpp"

namespace vkbench::report {

/// The output of `tune`: each size's shortlist, the verdicts, and the lines to paste.
std::string search_tables(const Run& run, const Palette& palette);

}  // namespace vkbench::report
