#pragma once

#include "program/features.hpp"
#include "program/program.hpp"

namespace vkbench::program {

/// The bytes that a program's resources take, with the copies that in-place ones are restored from
/// and that images are checked in, and with any shared memory that the device keeps in RAM.
std::uint64_t footprint(const Program& program, const DeviceInfo& device);

/// The first feature or limit that keeps a shader from running on `device`, whatever it is given.
std::optional<Shortfall> find_shortfall(const shader::Needs& needs, const DeviceInfo& device);

/// Throws Unsupported if the program needs a feature that the device lacks, passes one of its
/// limits, or would not fit in memory.
void require_fit(const Program& program, const DeviceInfo& device, std::uint64_t free_host_bytes);

}  // namespace vkbench::program
