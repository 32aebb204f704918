#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

// No output of a command may replace one of its inputs. So the process notes both, and refuses
// whichever of the two comes second.
namespace vkbench {

/// The whole of a regular file. Throws UsageError, at once if it has more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes);

/// For a file that is read in another way. Throws UsageError if it is reserved for an output.
void note_input(const std::filesystem::path& path);

/// Throws UsageError now if save_file could not create `path`, and changes nothing.
void reserve_output(const std::filesystem::path& path);

/// True for `-`, and for any other name of standard output.
bool is_standard_output(const std::filesystem::path& path);
/// True for those, and for a pipe, a terminal or an open descriptor. Writing to one can block.
bool is_stream(const std::filesystem::path& path);

/// Replaces a file whole or not at all, or adds to a stream. Throws UsageError.
void save_file(const std::filesystem::path& path, std::string_view content);

}  // namespace vkbench
