#include "manifest/plan/combinations.hpp"

#include <fmt/format.h>

#include <set>

#include "results/axes.hpp"
#include "vkbench/units.hpp"

namespace vkbench::manifest {
namespace {

using Table = Sweep::Table;

constexpr std::size_t most_combinations = 256;
constexpr std::size_t most_before_where = 65536;
constexpr std::string_view or_tune = "or search it with `vkbench tune`";

/// A size that follows from the others would add nothing to a case's name.
bool is_derived(const Setting& size) {
  const auto* text = std::get_if<std::string>(&size.values.front());
  return !size.listed && text != nullptr && text->find_first_of("0123456789") != 0;
}

/// A define's text is the shader's to read. Anywhere else, text is an expression.
Literal value_of(const Sweep::List& list, std::size_t pick, const Scope& scope) {
  const Literal& written = list.setting->values[pick];
  if (list.table == Table::sizes)
    return static_cast<std::int64_t>(scope.count(*list.setting, pick));
  if (list.table == Table::defines || !std::holds_alternative<std::string>(written)) return written;
  return std::get<std::int64_t>(scope.number(*list.setting, pick));
}

void add_size(const Setting& size, std::uint64_t value, Combination& combination) {
  combination.params.emplace_back(size.name, value);
  if (is_derived(size)) return;
  const std::string text =
      fmt::format("{}={}", size.name, value > 65536 ? count_label(value) : std::to_string(value));
  combination.label +=
      (find_axis(combination.axes, CaseAxis::Kind::size) != nullptr ? '+' : '/') + text;
  combination.axes.push_back({size.name, CaseAxis::Kind::size, value, text});
}

void add_choice(const Setting& setting, const Literal& value, Combination& combination) {
  // A constant often has the name of the size that it is given.
  if (std::ranges::count(combination.params, setting.name, &Params::value_type::first) == 0)
    combination.params.emplace_back(setting.name, as_value(value));
  if (!setting.listed) return;
  // The separator is not a comma, which --variant would split at.
  if (!combination.variant.empty()) combination.variant += '+';
  combination.variant += setting.name + '=' + literal_text(value);
  combination.axes.push_back({setting.name, CaseAxis::Kind::setting, as_value(value)});
}

/// False if a condition fails. One that cannot be worked out goes to `faults`.
bool meets(const std::optional<Setting>& where, const Scope& scope, Faults& faults) {
  bool holds = true;
  for (std::size_t index = 0; where && holds && index < where->values.size(); ++index)
    faults.attempt([&] { holds = shader::as_real(scope.number(*where, index)) != 0; });
  return holds;
}

}  // namespace

Sweep::Sweep(const Manifest& manifest, std::size_t most, std::string_view remedy)
    : manifest_(&manifest) {
  for (const auto& [table, settings] : {std::pair{Table::sizes, &manifest.sizes},
                                        {Table::defines, &manifest.defines},
                                        {Table::subgroup_size, &manifest.subgroup_size},
                                        {Table::constants, &manifest.constants}}) {
    for (const Setting& setting : *settings) {
      lists_.push_back({table, &setting});
      if (count_ *= setting.values.size(); count_ > most)
        setting.place.refuse(fmt::format("the sweep has over {} combinations; {}", most, remedy));
    }
  }
}

/// `visit` is given each list, the number of the value that is picked from it, and that value.
template <class Visit>
bool Sweep::walk(std::size_t index, Scope& scope, Faults& faults, Visit visit) const {
  try {
    std::size_t period = count_;
    for (const List& list : lists_) {
      period /= list.setting->values.size();
      const std::size_t pick = index / period % list.setting->values.size();
      const Literal value = value_of(list, pick, scope);
      scope.define(list.setting->name, value);
      visit(list, pick, value);
    }
  } catch (const Fault& fault) {
    // `where` may exclude this very fault, so try it with the names that are defined so far.
    if (Faults unknown_names; meets(manifest_->where, scope, unknown_names))
      faults.add_unless_settled(fault);
    return false;
  }
  return meets(manifest_->where, scope, faults);
}

bool Sweep::has(std::size_t index, Faults& faults) const {
  Scope scope;
  return walk(index, scope, faults, [](const auto&... /*unused*/) {});
}

std::optional<Combination> Sweep::at(std::size_t index, Faults& faults) const {
  Combination combination{.label = manifest_->name,
                          .axes = {job_axis(CaseAxis::Job::manifest, manifest_->name)}};
  const auto add = [&](const List& list, std::size_t pick, const Literal& value) {
    const Setting& setting = *list.setting;
    if (list.table == Table::sizes)
      return add_size(setting, std::get<std::int64_t>(value), combination);
    add_choice(setting, value, combination);
    if (list.table != Table::subgroup_size)
      (list.table == Table::defines ? combination.defines : combination.constants)
          .push_back({setting.name, setting.place, {setting.values[pick]}, setting.listed});
  };
  if (!walk(index, combination.scope, faults, add)) return std::nullopt;
  if (combination.variant.empty()) combination.variant = "kernel";
  return combination;
}

Fault nothing_meets_where(const Manifest& manifest) {
  return {manifest.where->place,
          "no combination meets `where`; loosen it, or add values to the lists"};
}

std::vector<Combination> combinations(const Manifest& manifest, Faults& faults) {
  const std::size_t faults_before = faults.count();
  std::optional<Sweep> sweep;
  if (!faults.attempt([&] {
        sweep.emplace(manifest, manifest.where ? most_before_where : most_combinations,
                      fmt::format("shorten its lists, {}{}",
                                  manifest.where ? "" : "narrow it with `where`, ", or_tune));
      }))
    return {};
  std::vector<Combination> all;
  std::set<std::string> names;
  for (std::size_t index = 0; index < sweep->count() && all.size() <= most_combinations; ++index) {
    std::optional<Combination> one = sweep->at(index, faults);
    faults.settle();
    // A value listed twice would give two cases one name.
    if (one && names.insert(one->label + '/' + one->variant).second) all.push_back(*std::move(one));
  }
  if (manifest.where && all.empty() && faults.count() == faults_before)
    faults.add(nothing_meets_where(manifest));
  if (all.size() <= most_combinations) return all;
  if (faults.count() == faults_before)
    faults.add(manifest.where->place,
               fmt::format("over {} combinations meet `where`; tighten it, shorten the lists, {}",
                           most_combinations, or_tune));
  return {};
}

}  // namespace vkbench::manifest
