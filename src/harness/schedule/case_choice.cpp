#include "harness/schedule/case_choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "program/settings.hpp"
#include "results/axes.hpp"

namespace vkbench::harness {

ChosenCase name_case(const std::string& probe, Case definition) {
  std::string& label = definition.label;
  if (label.empty()) label = axes_text(definition.axes);
  if (definition.axes.empty() && !label.empty())
    definition.axes = {{"label", CaseAxis::Kind::size, label, label}};
  std::string name =
      fmt::format("{}{}{}/{}", probe, label.empty() ? "" : "/", label, definition.variant);
  return {std::move(name), probe, std::move(definition)};
}

Result blank_result(const ChosenCase& chosen) {
  Result result;
  result.name = chosen.name;
  result.probe = chosen.probe;
  result.label = chosen.definition.label;
  result.variant = chosen.definition.variant;
  result.on = chosen.definition.on;
  result.params = chosen.definition.params;
  result.role = chosen.definition.role;
  result.axes = chosen.definition.axes;
  result.reason = "interrupted";
  return result;
}

std::vector<ChosenCase> choose_cases(std::span<const Request> requests, const DeviceInfo& device,
                                     const std::vector<std::string>& variants) {
  const auto holds = [](const auto& list, const auto& item) {
    return std::ranges::count(list, item) > 0;
  };
  std::vector<ChosenCase> chosen;
  std::vector<std::string> known;
  std::set<std::string> names;
  for (const Request& request : requests) {
    for (Case& definition : program::cases_of(request.probe, request.arguments, device)) {
      const std::string& variant = definition.variant;
      if (!request.only_needed && !holds(known, variant)) known.push_back(variant);
      const bool wanted = holds(request.needed, definition.role) ||
                          (!request.only_needed && (variants.empty() || holds(variants, variant)));
      if (!wanted) continue;
      ChosenCase one = name_case(request.probe.name, std::move(definition));
      if (request.paired) one.paired = &*request.paired;
      // A value given twice in a sweep would give two cases one name.
      if (names.insert(one.name).second) chosen.push_back(std::move(one));
    }
  }
  for (const std::string& variant : variants)
    if (!holds(known, variant))
      throw UsageError(
          fmt::format("--variant: '{}' is not one of {}", variant, fmt::join(known, ", ")));
  return chosen;
}

}  // namespace vkbench::harness
