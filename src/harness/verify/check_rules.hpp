#pragma once

#include "data/leeway.hpp"

namespace vkbench::harness {

/// The buffer that shaders/check_rules.glsl reads, for an output whose first `elements` count.
Data check_rules(const Tolerance& tolerance, const RealMap& reals, const Leeway& leeway,
                 std::uint64_t elements);

}  // namespace vkbench::harness
