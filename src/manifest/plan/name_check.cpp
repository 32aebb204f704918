#include "manifest/plan/name_check.hpp"

#include <fmt/format.h>

namespace vkbench::manifest {

void NameCheck::expect(const std::string& name, const Place& place) {
  expected_.try_emplace({place.line, name}, place);
}

void NameCheck::accept(const Settings& settings, const std::string& name) {
  for (const Setting& setting : settings)
    if (setting.name == name) mark_found(name, setting.place);
}

void NameCheck::report_unknown(Faults& faults) const {
  const std::string remedy =
      offered_.empty() ? "remove it" : fmt::format("choose from {}", fmt::join(offered_, ", "));
  for (const auto& [key, place] : expected_)
    if (!found_.contains(key))
      faults.add(place, fmt::format("no shader has a {} '{}'; {}", kind_, key.second, remedy));
}

}  // namespace vkbench::manifest
