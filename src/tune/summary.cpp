#include "tune/summary.hpp"

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "stats/statistics.hpp"

namespace vkbench::tune {
namespace {

SearchedSetting effects_of(const Space::Choice& choice, const TrialLog& log) {
  const manifest::Setting& list = *choice.list.setting;
  std::vector<std::vector<double>> by_value(list.values.size());
  for (const auto& [point, ns] : log.times_ns())
    if (ns) by_value[choice.dimension.digit(point)].push_back(*ns);
  SearchedSetting setting{list.name, {}};
  for (const std::vector<double>& times_ns : by_value) {
    SettingEffect effect{manifest::as_value(list.values[setting.values.size()]), times_ns.size()};
    if (!times_ns.empty()) {
      effect.best_ns = std::ranges::min(times_ns);
      effect.typical_ns = median(times_ns);
    }
    setting.values.push_back(std::move(effect));
  }
  return setting;
}

}  // namespace

Search summarise(const Space& space, std::size_t size, const TrialLog& log, Search::End end) {
  const std::vector<Point>& members = space.sizes()[size].members;
  const manifest::Combination first = space.at(members.front());
  Search search{.label = first.label,
                .combinations = members.size(),
                .tried = log.tried(),
                .end = end,
                .first = first.variant};
  for (const auto& [fate, failures] : log.failures())
    search.dropouts.push_back({fate, failures.count, space.at(failures.first.point).variant,
                               on_one_line(failures.first.reason)});
  for (const Space::Choice& choice : space.choices())
    if (choice.dimension.values > 1) search.settings.push_back(effects_of(choice, log));
  return search;
}

std::vector<std::string> lines_to_paste(const Space& space, Point point) {
  using enum manifest::Sweep::Table;
  std::vector<std::string> lines;
  for (const auto& [table, heading] :
       {std::pair{subgroup_size, ""}, {defines, "[defines]"}, {constants, "[constants]"}}) {
    const std::size_t before = lines.size();
    for (const auto& [list, dimension] : space.choices()) {
      if (list.table != table) continue;
      if (lines.size() == before && table != subgroup_size) lines.emplace_back(heading);
      const manifest::Literal& value = list.setting->values[dimension.digit(point)];
      const auto* text = std::get_if<std::string>(&value);
      lines.push_back(fmt::format(
          "{} = {}", manifest::toml_key(list.setting->name),
          text != nullptr ? manifest::toml_string(*text) : manifest::literal_text(value)));
    }
  }
  return lines;
}

}  // namespace vkbench::tune
