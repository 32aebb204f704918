#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace vkbench {

/// The whole of a regular file. Throws UsageError, at once if it has more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes);

/// Throws UsageError now if save_file could not create `path`, and changes nothing.
void require_writable(const std::filesystem::path& path);

/// Replaces `path` whole or not at all. Throws UsageError.
void save_file(const std::filesystem::path& path, std::string_view content);

}  // namespace vkbench
