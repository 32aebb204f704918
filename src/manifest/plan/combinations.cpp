#include "manifest/plan/combinations.hpp"

#include <fmt/format.h>

#include <set>

#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

constexpr std::size_t most_combinations = 256;

std::size_t count_combinations(const Manifest& manifest) {
  std::size_t count = 1;
  for (const Settings* settings : {&manifest.sizes, &manifest.defines, &manifest.constants})
    for (const Setting& setting : *settings)
      if (count *= setting.values.size(); count > most_combinations)
        setting.place.refuse(fmt::format("the sweep has over {} combinations; shorten its lists",
                                         most_combinations));
  return count;
}

Value as_value(const Literal& literal) {
  return std::visit([](const auto& held) { return Value(held); }, literal);
}

/// One that follows from the others would add nothing to a case's name.
bool is_derived(const Setting& size) {
  const auto* text = std::get_if<std::string>(&size.values.front());
  return !size.listed && text != nullptr && text->find_first_of("0123456789") != 0;
}

void add_sizes(const Settings& sizes, Combination& combination) {
  std::vector<std::string> parts;
  for (const Setting& size : sizes) {
    const std::uint64_t value = combination.scope.count(size);
    combination.scope.define(size.name, static_cast<std::int64_t>(value));
    combination.params.emplace_back(size.name, value);
    if (is_derived(size)) continue;
    parts.push_back(fmt::format("{}={}", size.name,
                                value > 65536 ? count_label(value) : std::to_string(value)));
    combination.axes.push_back({size.name, CaseAxis::Kind::size, value, parts.back()});
  }
  if (!parts.empty()) combination.label += fmt::format("/{}", fmt::join(parts, "+"));
}

void add_choices(Combination& combination) {
  Scope& scope = combination.scope;
  std::vector<std::string> parts;
  const auto add = [&](const Setting& setting) {
    const Literal& value = setting.values.front();
    if (const auto* whole = std::get_if<std::int64_t>(&value)) scope.define(setting.name, *whole);
    combination.params.emplace_back(setting.name, as_value(value));
    if (!setting.listed) return;
    parts.push_back(setting.name + '=' + literal_text(value));
    combination.axes.push_back({setting.name, CaseAxis::Kind::setting, as_value(value)});
  };
  std::ranges::for_each(combination.defines, add);
  for (Setting constant : combination.constants) {
    if (std::holds_alternative<std::string>(constant.values.front()))
      constant.values = {std::get<std::int64_t>(scope.number(constant))};
    add(constant);
  }
  // Not commas, which --variant would take apart.
  combination.variant = parts.empty() ? "kernel" : fmt::to_string(fmt::join(parts, "+"));
}

}  // namespace

std::vector<Combination> combinations(const Manifest& manifest) {
  const std::size_t count = count_combinations(manifest);
  std::vector<Combination> all;
  std::set<std::string> names;
  for (std::size_t index = 0; index < count; ++index) {
    std::size_t period = count;
    const auto pick = [&](Settings settings) {
      for (Setting& setting : settings) {
        period /= setting.values.size();
        setting.values = {setting.values[index / period % setting.values.size()]};
      }
      return settings;
    };
    const Settings sizes = pick(manifest.sizes);
    Combination combination{
        .defines = pick(manifest.defines),
        .constants = pick(manifest.constants),
        .label = manifest.name,
        .axes = {{"manifest", CaseAxis::Kind::input, manifest.name, manifest.name}}};
    add_sizes(sizes, combination);
    add_choices(combination);
    // A value listed twice would give two cases one name.
    if (names.insert(combination.label + '/' + combination.variant).second)
      all.push_back(std::move(combination));
  }
  return all;
}

}  // namespace vkbench::manifest
