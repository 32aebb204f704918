#pragma once

#include <span>
#include <string>

#include "report/file/reader.hpp"

namespace vkbench::report {

/// One self-contained HTML page, with the runs side by side. There is at least one.
std::string report_page(std::span<const SavedRun> runs);

}  // namespace vkbench::report
