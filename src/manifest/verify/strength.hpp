#pragma once

#include "manifest/verify/answer.hpp"

namespace vkbench::manifest {

/// Says how little of an output a check against `answer` can vouch for. Throws UsageError if it is
/// none of it: every value is NaN, or a constant would pass only because of the tolerance.
Caveats assess_strength(const PlannedResource& resource, const Answer& answer,
                        const Tolerance& tolerance);

}  // namespace vkbench::manifest
