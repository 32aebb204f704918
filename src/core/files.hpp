#pragma once

#include <filesystem>
#include <string_view>

namespace vkbench {

/// Throws UsageError now if save_file could not create `path`, and changes nothing.
void require_writable(const std::filesystem::path& path);

/// Replaces `path` whole or not at all. Throws UsageError.
void save_file(const std::filesystem::path& path, std::string_view content);

}  // namespace vkbench
