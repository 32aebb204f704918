#include "os/read_scope.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/plain_text.hpp"
#include "os/files.hpp"
#include "os/git.hpp"
#include "vkbench/error.hpp"

namespace vkbench::os {

void ReadScope::allow(const std::filesystem::path& place) { places_.push_back(resolved(place)); }

void ReadScope::allow_around(const std::filesystem::path& file) {
  const std::filesystem::path folder = absolute(file).parent_path();
  allow(work_tree_of(folder).value_or(folder));
}

bool ReadScope::allows(const std::filesystem::path& path) const {
  if (path.native().find('\0') != std::string::npos) return false;
  const std::filesystem::path real = resolved(path);
  return std::ranges::any_of(places_, [&](const std::filesystem::path& place) {
    const std::filesystem::path inner = real.lexically_relative(place);
    return !inner.empty() && std::ranges::none_of(inner, [](const std::filesystem::path& part) {
      return part == ".." || part == ".git";
    });
  });
}

void ReadScope::require(const std::filesystem::path& path) const {
  if (allows(path)) return;
  throw UsageError(printable(fmt::format(
      "'{}' is out of bounds: a manifest reads only its git work tree, without .git, or else its "
      "own folder. If you trust this one, pass --allow-path {}",
      path.string(), resolved(path).parent_path().string())));
}

}  // namespace vkbench::os
