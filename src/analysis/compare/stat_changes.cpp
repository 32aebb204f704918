#include "analysis/compare/stat_changes.hpp"

#include <fmt/format.h>

#include "base/group_by.hpp"

namespace vkbench::analysis {

std::optional<StatChanges> stat_changes(const Result& before, const Result& after) {
  const auto then = group_by(before.shader_stats, &ShaderStat::shader);
  const auto now = group_by(after.shader_stats, &ShaderStat::shader);
  if (then.empty() || now.empty()) return std::nullopt;
  if (then.size() != now.size())
    return StatChanges{
        fmt::format("old has {} shaders and new has {}, so their statistics are not compared",
                    then.size(), now.size()),
        {}};
  StatChanges changes;
  std::vector<std::string> parts;
  for (std::size_t shader = 0; shader < now.size(); ++shader) {
    for (const ShaderStat& stat : now[shader]) {
      const auto old = std::ranges::find(then[shader], stat.name, &ShaderStat::name);
      if (old == then[shader].end() || old->value == stat.value || !as_number(stat.value)) continue;
      const double from = as_number(old->value).value_or(0);
      const double to = *as_number(stat.value);
      const std::string name =
          now.size() > 1 ? fmt::format("{} of {}", stat.name, stat.shader) : stat.name;
      parts.push_back(fmt::format("{} went from {} to {}", name, from, to));
      changes.differences.emplace_back(name, to - from);
    }
  }
  changes.text = parts.empty() ? "none of the compiler's statistics changed"
                               : fmt::to_string(fmt::join(parts, ", "));
  return changes;
}

}  // namespace vkbench::analysis
