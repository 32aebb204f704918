#pragma once

#include "report/table.hpp"

namespace vkbench::report {

/// The table in aligned columns that fit the page, with its notes and blocks under it. Optional
/// columns that do not fit are left out of a summary, and otherwise make a further table.
std::string grid_text(const Table& table, const Palette& palette, Detail detail = Detail::summary,
                      std::size_t indent = 2);

}  // namespace vkbench::report
