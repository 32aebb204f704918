#pragma once

#include "manifest/verify/answer.hpp"

namespace vkbench::manifest {

/// Lines that give the first wrong values by name, the worst error, and the tolerance that would
/// pass. `output` is what expected_output made of `resource` and `answer`.
std::string describe_mismatch(const PlannedResource& resource, const Answer& answer,
                              const Output& output, std::span<const std::byte> expected,
                              std::span<const std::byte> actual);

}  // namespace vkbench::manifest
