#include "manifest/plan/name_check.hpp"

#include <fmt/format.h>

namespace vkbench::manifest {

void NameCheck::expect(const std::string& name, const Place& place) {
  expected_.try_emplace({place.line, name}, place);
}

void NameCheck::expect(const Settings& settings) {
  for (const Setting& setting : settings) expect(setting.name, setting.place);
}

const Setting* NameCheck::find(const Settings& settings, const spirv::Names& names) {
  offered_.insert(names.best());
  const Setting* first = nullptr;
  for (const Setting& setting : settings) {
    if (!names.has(setting.name)) continue;
    mark_found(setting.name, setting.place);
    if (first == nullptr) first = &setting;
  }
  return first;
}

void NameCheck::mark_missing(const Place& place, std::string message) {
  if (!missed_) missed_.emplace(place, std::move(message));
}

void NameCheck::require_agreement() const {
  const std::string remedy =
      offered_.empty() ? "remove it" : fmt::format("choose from {}", fmt::join(offered_, ", "));
  for (const auto& [key, place] : expected_)
    if (!found_.contains(key))
      place.refuse(fmt::format("no shader has a {} '{}'; {}", kind_, key.second, remedy));
  if (missed_) missed_->first.refuse(missed_->second);
}

}  // namespace vkbench::manifest
