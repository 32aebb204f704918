#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "os/files.hpp"

namespace vkbench::os {

/// The top of the git work tree that holds `folder`, if one does. It starts no program.
std::optional<std::filesystem::path> work_tree_of(const std::filesystem::path& folder);

/// Where `file` lies in a Checkout of its work tree, which is under `root`.
std::filesystem::path path_in_checkout(const std::filesystem::path& file,
                                       const std::filesystem::path& root);

/// A work tree as it was at a revision, in a temporary folder. The repository is left as it is.
class Checkout {
 public:
  /// Checks out the tree that holds `file`. Throws UsageError.
  Checkout(const std::filesystem::path& file, std::string revision);

  std::filesystem::path root() const { return folder_.path() / "tree"; }
  /// `text` with the temporary paths written as git does, such as HEAD:shaders/a.comp.
  std::string with_git_paths(std::string text) const;

 private:
  std::string revision_;
  TemporaryFolder folder_;
};

}  // namespace vkbench::os
