#pragma once

#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"

namespace vkbench::manifest {

/// Adds one if the reference left values of `resource` unwritten, which often means too small a
/// grid.
void tell_of_unwritten(const std::string& probe, const std::string& label,
                       const PlannedResource& resource, const Answer& answer,
                       std::vector<Verdict>& verdicts);

}  // namespace vkbench::manifest
