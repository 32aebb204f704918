#pragma once

#include <cstdint>
#include <filesystem>

// What the host lets this process use, with the limits of its control groups, as in a container.
// Tests give another `root` for /proc and /sys.
namespace vkbench::os {

/// The memory that can be had without swapping.
std::uint64_t available_host_bytes(const std::filesystem::path& root = "/");

/// The cores that it may run on, but no more than its CPU quota keeps busy. At least 1.
std::uint32_t usable_cores(const std::filesystem::path& root = "/");

}  // namespace vkbench::os
