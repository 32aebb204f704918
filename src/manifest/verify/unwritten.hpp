#pragma once

#include <string>
#include <vector>

#include "manifest/verify/answer.hpp"

namespace vkbench::manifest {

/// Adds a verdict if the reference left values of `resource` unwritten, as too small a grid does.
void tell_of_unwritten(const std::string& probe, const std::string& label,
                       const PlannedResource& resource, const Answer& answer,
                       std::vector<Verdict>& verdicts);

}  // namespace vkbench::manifest
