#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "os/read_scope.hpp"

namespace vkbench::manifest {

/// Where the paths in one manifest lead, and which of them it may read.
class FileAccess {
 public:
  /// `allowed` is what the user lets the manifest at `path` read besides its own tree.
  explicit FileAccess(const std::filesystem::path& path, os::ReadScope allowed = {})
      : folder_(path.parent_path()), scope_(std::move(allowed)) {
    scope_.allow_around(path);
  }

  /// The access of the same manifest at `old_path`, in a checkout of another revision under `root`.
  FileAccess in_checkout(const std::filesystem::path& root,
                         const std::filesystem::path& old_path) const {
    FileAccess old = *this;
    old.today_ = {root, std::exchange(old.folder_, old_path.parent_path())};
    old.scope_.allow(root);
    return old;
  }

  const os::ReadScope& scope() const { return scope_; }

  /// What lies outside a repository has no old revision, and is taken as it is today.
  std::filesystem::path locate(const std::string& path) const {
    const bool leaves_checkout =
        today_ &&
        *(folder_ / path).lexically_normal().lexically_relative(today_->root).begin() == "..";
    return (leaves_checkout ? today_->folder : folder_) / path;
  }

  /// Locates a buffer's content, which a checkout lacks if git ignores it. Throws UsageError.
  std::filesystem::path locate_data(const std::string& path) const {
    std::filesystem::path file = locate(path);
    if (std::error_code absent; today_ && !exists(file, absent)) file = today_->folder / path;
    scope_.require(file);
    return file;
  }

 private:
  struct Today {
    std::filesystem::path root;    ///< The old checkout's root
    std::filesystem::path folder;  ///< The manifest's folder in the work tree
  };

  std::filesystem::path folder_;
  os::ReadScope scope_;
  std::optional<Today> today_;
};

}  // namespace vkbench::manifest
