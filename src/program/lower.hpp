#pragma once

#include <stdexcept>

#include "program/program.hpp"
#include "vkbench/probe.hpp"

namespace vkbench::program {

/// A probe declared something that cannot be run anywhere.
struct MalformedCase : std::logic_error {
  using std::logic_error::logic_error;
};

/// Such as "output", for a resource's description.
const char* role_name(Resource::Role role);

/// The grid for a shader that numbers its workgroups by group.glsl.
Extent line_of_groups(std::uint64_t groups, const DeviceInfo& device);

/// Asks the driver's compiler, for Bench::suits.
using FitsInRegisters = std::function<bool(const Pipeline&)>;

/// What `prepare` declares for `device`. It allocates nothing and checks no limit. Throws
/// MalformedCase, and whatever `prepare` throws.
Program lower(const Prepare& prepare, const DeviceInfo& device, const FitsInRegisters& fits = {});

}  // namespace vkbench::program
