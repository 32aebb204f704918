#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/spawn.hpp"

// No output of a command may replace one of its inputs. So the process notes both, and refuses
// whichever of the two comes second.
namespace vkbench::os {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Locks a file until it is closed. False if another process has locked it.
bool try_lock(std::FILE* file);

/// Notes a file as an input, and gives its size. Throws UsageError unless it can be read.
std::uint64_t open_input(const std::filesystem::path& path);
/// Fills `bytes` from such a file, starting at `offset`. Throws UsageError.
void read_into(const std::filesystem::path& path, std::uint64_t offset, std::span<std::byte> bytes);
/// The whole of a regular file. Throws UsageError, at once if it has more than `most_bytes`.
std::string read_file(const std::filesystem::path& path, std::uint64_t most_bytes);
/// The whole of a manifest or a shader, always as it was first read. So an edit during a run
/// does not give its workers different kernels.
std::string read_source(const std::filesystem::path& path, std::uint64_t most_bytes);

/// The absolute path, with no link in the part that exists. Empty if links form a ring.
std::filesystem::path resolved(const std::filesystem::path& path);

/// The first of `paths` that names the same file as an earlier one.
std::optional<std::string> first_repeat(std::span<const std::string> paths);

/// True if the path has that extension, in either letter case. `extension` starts with its dot.
bool has_extension(const std::filesystem::path& path, const std::string& extension);

/// Notes a file that another program reads. Throws UsageError if it is reserved for an output.
void note_input(const std::filesystem::path& path);

/// What a process knows of its command's files. A worker starts with its parent's notes.
struct FileNotes {
  std::vector<std::string> inputs;  ///< In the order that they were first read
  std::vector<std::string> outputs;
  std::map<std::string, std::string> sources;  ///< What read_source gave, by path
};
FileNotes file_notes();
std::vector<std::string> noted_inputs();
void set_file_notes(FileNotes all);

/// Forgets what is noted during its lifetime, so that a draft can be read and then written anew.
class ScopedFileNotes {
 public:
  ScopedFileNotes() = default;
  ScopedFileNotes(const ScopedFileNotes&) = delete;
  ScopedFileNotes& operator=(const ScopedFileNotes&) = delete;
  ~ScopedFileNotes() { set_file_notes(std::move(before_)); }

 private:
  FileNotes before_ = file_notes();
};

/// A new folder that only this user can enter, removed with all that it holds, even if this
/// process is killed. What is read from it is no input.
class TemporaryFolder {
 public:
  /// It is hidden in `parent`, or else in the system's place for them. Throws UsageError.
  explicit TemporaryFolder(const std::filesystem::path& parent = {});
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  std::optional<ExitHook> remove_if_killed_;
};

/// Throws UsageError now if save_file could not create `path`, and changes nothing.
void reserve_output(const std::filesystem::path& path);

/// True for `-`, and for any other name of standard output.
bool is_standard_output(const std::filesystem::path& path);
/// True for standard output, a pipe, a terminal or an open descriptor. Writing to one can block.
bool is_stream(const std::filesystem::path& path);

/// Replaces a file whole or not at all, or adds to a stream. Throws UsageError.
void save_file(const std::filesystem::path& path, std::string_view content);
/// Saves under a name that vkbench chose. A link or a pipe there is replaced, and not
/// written through. Throws UsageError.
void replace_file(const std::filesystem::path& path, std::string_view content);

}  // namespace vkbench::os
