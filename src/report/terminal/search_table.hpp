#pragma once

#include "report/text.hpp"

namespace vkbench::report {

/// For a run of `tune`: each size's finalists, the verdicts, and the lines to paste.
std::string search_tables(const Run& run, const Palette& palette);

}  // namespace vkbench::report
