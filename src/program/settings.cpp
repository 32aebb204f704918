#include "program/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/group_by.hpp"
#include "results/axes.hpp"

namespace vkbench::program {

SettingList setting_list(const Option& option, const Arguments& arguments) {
  if (!option.setting || !arguments.given(option.name)) return {};
  std::string axis_name = option.name;
  std::ranges::replace(axis_name, '-', '_');
  const std::string& tag = option.setting->tag;
  SettingList list;
  const auto add = [&](const std::string& typed, std::uint64_t number, const Value& value) {
    if (std::ranges::count(list, number, &SettingValue::number) == 0)
      list.push_back({option.name,
                      typed,
                      static_cast<std::uint32_t>(number),
                      {axis_name, CaseAxis::Kind::setting, value, tag + typed}});
  };
  for (const std::uint64_t count : arguments.numbers(option.name))
    add(std::to_string(count), count, count);
  for (const std::string& word : arguments.words(option.name))
    add(word,
        static_cast<std::uint64_t>(std::ranges::find(option.choices, word) -
                                   option.choices.begin()),
        word);
  return list;
}

std::vector<SettingList> setting_lists(const Probe& probe, const Arguments& arguments) {
  std::vector<SettingList> lists;
  for (const Option& option : probe.options)
    if (SettingList list = setting_list(option, arguments); !list.empty())
      lists.push_back(std::move(list));
  return lists;
}

std::size_t count_combinations(std::span<const SettingList> lists, std::size_t most) {
  std::size_t count = 1;
  for (const SettingList& list : lists) {
    count *= list.size();
    if (count > most)
      throw UsageError(
          fmt::format("the settings make over {} combinations; shorten their lists", most));
  }
  return count;
}

std::vector<SettingValue> combination_at(std::span<const SettingList> lists, std::size_t number) {
  std::vector<SettingValue> values;
  for (const SettingList& list : std::views::reverse(lists)) {
    values.insert(values.begin(), list[number % list.size()]);
    number /= list.size();
  }
  return values;
}

Case with_settings(Case tunable, const std::vector<SettingValue>& values) {
  for (const SettingValue& value : values) {
    std::erase_if(tunable.params,
                  [&](const auto& param) { return param.first == value.axis.name; });
    tunable.params.emplace_back(value.axis.name, value.axis.value);
    tunable.axes.push_back(value.axis);
  }
  tunable.prepare = [values, prepare = std::move(tunable.prepare)](Bench& bench) {
    for (const SettingValue& value : values) bench.give_setting(value.option, value.number);
    prepare(bench);
  };
  return tunable;
}

std::vector<Case> cases_of(const Probe& probe, const Arguments& arguments,
                           const DeviceInfo& device) {
  constexpr std::size_t most_in_a_table = 256;
  const std::vector<SettingList> lists = setting_lists(probe, arguments);
  const std::size_t combinations = count_combinations(lists, most_in_a_table);
  std::vector<Case> cases;
  for (Case& each : probe.cases(arguments, device)) {
    if (!each.tunable_job)
      cases.push_back(std::move(each));
    else
      for (std::size_t number = 0; number < combinations; ++number)
        cases.push_back(with_settings(each, combination_at(lists, number)));
  }
  if (lists.empty()) return cases;
  // The rows of one table are neighbours, so that they take turns.
  std::vector<Case> by_table;
  for (std::vector<Case>& table :
       group_by(cases, [](const Case& each) { return axes_text(each.axes); }))
    std::ranges::move(table, std::back_inserter(by_table));
  return by_table;
}

}  // namespace vkbench::program
