#pragma once

#include <filesystem>
#include <string>

// A slip on the command line, such as a forgotten name, must not cost the user a file.
namespace vkbench::cli {

enum class ExistingFile : std::uint8_t {
  nothing,  ///< The file is missing or empty, or is a stream
  result,
  other,
};
ExistingFile existing_file_at(const std::filesystem::path& path);

/// Throws UsageError unless --json may replace what is there.
void require_replaceable_by_result(const std::filesystem::path& path);
/// Throws UsageError unless `report -o` may replace what is there with that format.
void require_replaceable_by_report(const std::filesystem::path& path, const std::string& format);

}  // namespace vkbench::cli
