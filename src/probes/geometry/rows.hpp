#pragma once

#include <functional>
#include <vector>

#include "probes/geometry/cpu/geometry.hpp"
#include "vkbench/probe.hpp"

// What `heightfield` and `instances` share.
namespace vkbench::probes {

Option lanes_option();

/// Appends the CPU rows. `vector` and `threads` are as wide as --lanes says. Without it they are as
/// wide as the CPU, and each narrower width has a row of its own.
void add_lane_rows(std::vector<Case>& cases, const Case& job, const Arguments& arguments,
                   const std::function<void(Bench&, cpu::Parallelism)>& prepare);

/// Picks the build of a shader that declares round-to-nearest-even, if the device allows that.
const Shader& exact_build(const DeviceInfo& device, const Shader& plain, const Shader& to_even);

}  // namespace vkbench::probes
