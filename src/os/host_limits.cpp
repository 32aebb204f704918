#include "os/host_limits.hpp"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "vkbench/units.hpp"

namespace vkbench::os {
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

struct ControlGroup {
  fs::path folder;
  bool is_version_1;
};

/// This process's groups for one controller, and their ancestors, which can have limits too.
std::vector<ControlGroup> control_groups(const fs::path& root, const std::string& controller) {
  std::vector<ControlGroup> found;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    const bool is_version_1 = !controllers.empty();
    if (is_version_1 && (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    const fs::path top = root / "sys/fs/cgroup" / (is_version_1 ? controller : "");
    for (fs::path group = fs::path(path).relative_path();; group = group.parent_path()) {
      found.push_back({top / group, is_version_1});
      if (group.empty()) break;
    }
  }
  return found;
}

std::uint64_t room_in(const ControlGroup& group) {
  const auto number = [&](const char* in_version_1, const char* in_version_2) {
    return number_in(group.folder / (group.is_version_1 ? in_version_1 : in_version_2));
  };
  const std::optional<std::uint64_t> limit = number("memory.limit_in_bytes", "memory.max");
  if (!limit) return no_limit;
  const std::uint64_t used = number("memory.usage_in_bytes", "memory.current").value_or(0);
  const std::uint64_t reclaimable =
      number_in(group.folder / "memory.stat",
                group.is_version_1 ? "total_inactive_file" : "inactive_file")
          .value_or(0);
  return *limit - std::min(*limit, used - std::min(used, reclaimable));
}

/// Rounded down, since a thread more would have them all stopped for part of each period.
std::uint64_t cores_in(const ControlGroup& group) {
  std::int64_t quota = 0;  // With no limit, it is -1 or "max"
  std::int64_t period = 0;
  if (group.is_version_1) {
    std::ifstream(group.folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group.folder / "cpu.cfs_period_us") >> period;
  } else {
    std::ifstream(group.folder / "cpu.max") >> quota >> period;
  }
  return quota > 0 && period > 0 ? static_cast<std::uint64_t>(quota / period) : no_limit;
}

}  // namespace

std::uint64_t available_host_bytes(const fs::path& root) {
  const std::optional<std::uint64_t> free_kib = number_in(root / "proc/meminfo", "MemAvailable:");
  std::uint64_t room = free_kib ? *free_kib * KiB : no_limit;
  for (const ControlGroup& group : control_groups(root, "memory"))
    room = std::min(room, room_in(group));
  return room;
}

std::uint32_t usable_cores(const fs::path& root) {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  auto cores = static_cast<std::uint64_t>(CPU_COUNT(&allowed));
  for (const ControlGroup& group : control_groups(root, "cpu"))
    cores = std::min(cores, cores_in(group));
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(cores, 1));
}

}  // namespace vkbench::os
