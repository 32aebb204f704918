#include "manifest/plan/combinations.hpp"

#include <fmt/format.h>

#include <set>

#include "core/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

constexpr std::size_t most_combinations = 256;
constexpr std::size_t most_before_where = 65536;

std::size_t count_combinations(const Manifest& manifest) {
  const std::size_t most = manifest.where ? most_before_where : most_combinations;
  std::size_t count = 1;
  for (const Settings* settings :
       {&manifest.sizes, &manifest.defines, &manifest.subgroup_size, &manifest.constants})
    for (const Setting& setting : *settings)
      if (count *= setting.values.size(); count > most)
        setting.place.refuse(fmt::format("the sweep has over {} combinations; shorten its lists{}",
                                         most,
                                         manifest.where ? "" : ", or narrow it with `where`"));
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
    scope.define(setting.name, value);
    // A constant often has the name of the size that it is given.
    if (std::ranges::count(combination.params, setting.name, &Params::value_type::first) == 0)
      combination.params.emplace_back(setting.name, as_value(value));
    if (!setting.listed) return;
    parts.push_back(setting.name + '=' + literal_text(value));
    combination.axes.push_back({setting.name, CaseAxis::Kind::setting, as_value(value)});
  };
  std::ranges::for_each(combination.defines, add);
  for (const Settings* numbers : {&combination.subgroup_size, &combination.constants}) {
    for (Setting setting : *numbers) {
      if (std::holds_alternative<std::string>(setting.values.front()))
        setting.values = {std::get<std::int64_t>(scope.number(setting))};
      add(setting);
    }
  }
  // Not commas, which --variant would take apart.
  combination.variant = parts.empty() ? "kernel" : fmt::to_string(fmt::join(parts, "+"));
}

/// False if a condition fails. One that cannot be worked out goes to `faults`.
bool meets(const std::optional<Setting>& where, const Scope& scope, Faults& faults) {
  bool holds = true;
  for (std::size_t index = 0; where && holds && index < where->values.size(); ++index)
    faults.attempt([&] { holds = spirv::as_real(scope.number(*where, index)) != 0; });
  return holds;
}

/// Empty if `where` leaves it out, or if it has a fault.
std::optional<Combination> combination_at(const Manifest& manifest, std::size_t index,
                                          std::size_t count, Faults& faults) {
  std::size_t period = count;
  const auto pick = [&](const Settings& settings) {
    Settings picked;
    for (const Setting& each : settings) {
      period /= each.values.size();
      picked.push_back(
          {each.name, each.place, {each.values[index / period % each.values.size()]}, each.listed});
    }
    return picked;
  };
  const Settings sizes = pick(manifest.sizes);
  Combination combination{.defines = pick(manifest.defines),
                          .subgroup_size = pick(manifest.subgroup_size),
                          .constants = pick(manifest.constants),
                          .label = manifest.name,
                          .axes = {manifest_axis(manifest.name)}};
  try {
    add_sizes(sizes, combination);
    add_choices(combination);
  } catch (const Fault& fault) {
    // `where` may be there to keep out just this, as far as it can be told so soon.
    if (Faults unknown_names; meets(manifest.where, combination.scope, unknown_names))
      faults.add_unless_settled(fault);
    return std::nullopt;
  }
  if (!meets(manifest.where, combination.scope, faults)) return std::nullopt;
  return combination;
}

}  // namespace

std::vector<Combination> combinations(const Manifest& manifest, Faults& faults) {
  const std::size_t faults_before = faults.count();
  std::size_t count = 0;
  faults.attempt([&] { count = count_combinations(manifest); });
  std::vector<Combination> all;
  std::set<std::string> names;
  for (std::size_t index = 0; index < count && all.size() <= most_combinations; ++index) {
    std::optional<Combination> one = combination_at(manifest, index, count, faults);
    faults.settle();
    // A value listed twice would give two cases one name.
    if (one && names.insert(one->label + '/' + one->variant).second) all.push_back(*std::move(one));
  }
  if (manifest.where && all.empty() && faults.count() == faults_before)
    faults.add(manifest.where->place,
               "no combination meets `where`; loosen it, or add values to the lists");
  if (all.size() <= most_combinations) return all;
  if (faults.count() == faults_before)
    faults.add(manifest.where->place,
               fmt::format("over {} combinations meet `where`; tighten it, or shorten the lists",
                           most_combinations));
  return {};
}

}  // namespace vkbench::manifest
