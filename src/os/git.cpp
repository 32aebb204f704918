#include "os/git.hpp"

#include <fmt/core.h>

#include <sstream>

#include "os/process.hpp"
#include "vkbench/error.hpp"

namespace vkbench::os {
namespace {

namespace fs = std::filesystem;

constexpr ProgramRunner git_runner{.timeout = std::chrono::hours(1)};

bool has_commit(const fs::path& tree, const std::string& revision) {
  try {
    git_runner.run({"git", "cat-file", "-e", "--end-of-options", revision + "^{commit}"}, tree);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

/// Through an index of its own, and not `git archive`, which leaves out or rewrites marked files.
void check_out(const fs::path& tree, const std::string& revision, const fs::path& to,
               const fs::path& index) {
  const auto git = [&](std::initializer_list<std::string> arguments) {
    std::vector<std::string> words{"env", "GIT_INDEX_FILE=" + index.string(), "git", "-c",
                                   "core.splitIndex=false"};
    words.insert(words.end(), arguments);
    return git_runner.output_of(words, tree);
  };
  fs::remove(index);
  git({"read-tree", "--end-of-options", revision});
  git({"checkout-index", "--all", "--prefix=" + to.string() + '/'});

  // A submodule's entry is "160000 COMMIT 0", a tab and its path.
  std::istringstream entries(git({"ls-files", "--stage", "-z"}));
  for (std::string entry; std::getline(entries, entry, '\0');) {
    std::string mode;
    std::string commit;
    std::istringstream(entry) >> mode >> commit;
    const std::string path = entry.substr(entry.find('\t') + 1);
    if (mode == "160000" && exists(tree / path / ".git") && has_commit(tree / path, commit))
      check_out(tree / path, commit, to / path, index);
  }
}

}  // namespace

std::optional<fs::path> work_tree_of(const fs::path& folder) {
  std::error_code absent;
  for (fs::path top = resolved(folder); !top.empty(); top = top.parent_path()) {
    if (exists(top / ".git", absent)) return top;
    if (top == top.root_path()) break;
  }
  return std::nullopt;
}

fs::path path_in_checkout(const fs::path& file, const fs::path& root) {
  const fs::path folder = resolved(absolute(file).parent_path());
  return root / (folder / file.filename()).lexically_relative(work_tree_of(folder).value());
}

Checkout::Checkout(const fs::path& file, std::string revision) : revision_(std::move(revision)) {
  const std::optional<fs::path> tree = work_tree_of(absolute(file).parent_path());
  if (!tree)
    throw UsageError(fmt::format(
        "--git: '{}' is in no git work tree; give the old manifest or shader as a file instead",
        file.string()));
  git_runner.run({"git", "rev-parse", "--git-dir"}, *tree);  // It says if git is missing or refuses
  if (!has_commit(*tree, revision_))
    throw UsageError(
        fmt::format("--git: this repository has no commit '{}'; check the name, or fetch more "
                    "history if the clone is shallow",
                    revision_));
  check_out(*tree, revision_, root(), folder_.path() / "index");
  if (std::error_code absent; !exists(path_in_checkout(file, root()), absent))
    throw UsageError(fmt::format(
        "--git: '{}' is not in {}, so there is no old side; commit it, or name a later revision",
        file.string(), revision_));
}

std::string Checkout::with_git_paths(std::string text) const {
  const std::string prefix = root().string() + '/';
  for (std::size_t at = 0; (at = text.find(prefix, at)) != std::string::npos;)
    text.replace(at, prefix.size(), revision_ + ':');
  return text;
}

}  // namespace vkbench::os
