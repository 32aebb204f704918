#include "tune/summary.hpp"

#include <fmt/core.h>

#include "base/plain_text.hpp"
#include "stats/statistics.hpp"

namespace vkbench::tune {
namespace {

SearchedSetting effects_of(const Space::Choice& choice, const TrialLog& log) {
  const Axis& list = choice.axis;
  std::vector<std::vector<double>> by_value(list.values.size());
  for (const auto& [point, ns] : log.times_ns())
    if (ns) by_value[choice.dimension.digit(point)].push_back(*ns);
  SearchedSetting setting{list.name, {}};
  for (const std::vector<double>& times_ns : by_value) {
    SettingEffect effect{list.values[setting.values.size()], times_ns.size()};
    if (!times_ns.empty()) {
      effect.best_ns = std::ranges::min(times_ns);
      effect.typical_ns = median(times_ns);
    }
    setting.values.push_back(std::move(effect));
  }
  return setting;
}

}  // namespace

Search summarise(const Tunable& tunable, const Space& space, std::size_t size, const TrialLog& log,
                 Search::End end) {
  const std::vector<Point>& members = space.sizes()[size].members;
  const Tunable::Name first = tunable.name_at(members.front());
  Search search{.label = first.label,
                .combinations = members.size(),
                .tried = log.tried(),
                .end = end,
                .first = first.variant};
  for (const auto& [fate, failures] : log.failures())
    search.dropouts.push_back({fate, failures.count, tunable.name_at(failures.first.point).variant,
                               on_one_line(failures.first.reason)});
  for (const Space::Choice& choice : space.choices())
    search.settings.push_back(effects_of(choice, log));
  return search;
}

}  // namespace vkbench::tune
