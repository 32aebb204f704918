#include "harness/system/free_memory.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include "vkbench/units.hpp"

namespace vkbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t no_limit = std::numeric_limits<std::uint64_t>::max();

/// The number after the word `key`, or at the start if there is no key.
std::optional<std::uint64_t> number_in(const fs::path& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string word; word != key && file >> word;) {
  }
  std::uint64_t number = 0;
  return file >> number ? std::optional(number) : std::nullopt;
}

/// The names that one version of control groups uses.
struct GroupFiles {
  const char* folder;
  const char* limit;
  const char* usage;
  const char* reclaimable;
};
constexpr GroupFiles version_1{"sys/fs/cgroup/memory", "memory.limit_in_bytes",
                               "memory.usage_in_bytes", "total_inactive_file"};
constexpr GroupFiles version_2{"sys/fs/cgroup", "memory.max", "memory.current", "inactive_file"};

/// Each of a group's ancestors can have a limit too.
std::uint64_t room_in_group(const fs::path& root, const GroupFiles& files, fs::path group) {
  std::uint64_t room = no_limit;
  for (;; group = group.parent_path()) {
    const fs::path folder = root / files.folder / group;
    if (const std::optional<std::uint64_t> limit = number_in(folder / files.limit)) {
      std::uint64_t used = number_in(folder / files.usage).value_or(0);
      used -= std::min(used, number_in(folder / "memory.stat", files.reclaimable).value_or(0));
      room = std::min(room, *limit - std::min(*limit, used));
    }
    if (group.empty()) return room;
  }
}

}  // namespace

std::uint64_t available_host_bytes(const fs::path& root) {
  const std::optional<std::uint64_t> free_kib = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t room = free_kib ? *free_kib * KiB : no_limit;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                           std::getline(groups, controllers, ':') &&
                                           std::getline(groups, group);) {
    if (!controllers.empty() && controllers != "memory") continue;
    room = std::min(room, room_in_group(root, controllers.empty() ? version_2 : version_1,
                                        fs::path(group).relative_path()));
  }
  return room;
}

}  // namespace vkbench::harness
