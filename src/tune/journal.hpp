#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <variant>

#include "os/files.hpp"
#include "tune/trial_log.hpp"

namespace vkbench::tune {

using Condition = Tunable::Condition;

/// A file that the trials depend on, by its path from the Tunable's folder.
struct InputFile {
  std::string path;
  std::uint32_t crc32 = 0;

  /// Throws UsageError.
  static InputFile read(const std::filesystem::path& path, const std::filesystem::path& folder);
  bool is_unchanged(const std::filesystem::path& folder) const;
};

/// A worker has called Tunable::check, and it found no fault.
struct Checked {};

/// What a worker tells its parent, and what the parent saves.
using Entry = std::variant<Condition, InputFile, Trial, Checked>;

/// One line of JSON, without its end. `settings` only tell a reader which combination a trial is.
std::string line_of(const Entry& entry, const std::string& settings = "");
/// The entry on that line, or empty if the line is damaged.
std::optional<Entry> entry_in(std::string_view line);

/// The file of --resume. It only grows, by a line at a time, so a kill can cost only the last line.
class Journal {
 public:
  /// Makes the file, or else hands `replay` its entries. Throws UsageError, as `replay` may, and
  /// then leaves the file as it was.
  Journal(std::filesystem::path path, const std::function<void(const Entry&)>& replay);

  /// Throws UsageError.
  void add(const std::string& line);

 private:
  [[noreturn]] void refuse(std::string_view cause) const;
  /// How many bytes the whole lines take.
  std::uint64_t read(const std::function<void(const Entry&)>& replay);

  std::filesystem::path path_;
  os::File file_;
};

}  // namespace vkbench::tune
