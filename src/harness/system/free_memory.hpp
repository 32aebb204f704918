#pragma once

#include <cstdint>
#include <filesystem>

namespace vkbench::harness {

/// What this process may still take: the least of the system's free memory, and the room left in
/// each of its control groups. `root` holds proc and sys.
std::uint64_t available_host_bytes(const std::filesystem::path& root = "/");

}  // namespace vkbench::harness
