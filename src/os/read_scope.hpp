#pragma once

#include <filesystem>
#include <vector>

namespace vkbench::os {

/// The places that a manifest may read. It may come from a stranger, and what it reads can end up
/// in a log or a result file.
class ReadScope {
 public:
  /// Adds a file, or a folder and all that it holds but `.git`.
  void allow(const std::filesystem::path& place);
  /// Adds the git work tree that holds `file`, or else that file's folder.
  void allow_around(const std::filesystem::path& file);

  /// Judges where `path` leads, once links are resolved.
  bool allows(const std::filesystem::path& path) const;
  /// Throws UsageError.
  void require(const std::filesystem::path& path) const;

  auto operator<=>(const ReadScope&) const = default;

 private:
  std::vector<std::filesystem::path> places_;
};

}  // namespace vkbench::os
