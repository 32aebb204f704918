#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "manifest/read/manifest.hpp"
#include "shader/interface.hpp"

namespace vkbench::manifest {

/// The names of one kind that a manifest gives, against those that its shaders have. A name is
/// misspelt only if no shader has it in any combination, so they are checked after them all.
class NameCheck {
 public:
  explicit NameCheck(std::string kind) : kind_(std::move(kind)) {}

  void expect(const std::string& name, const Place& place);
  template <std::derived_from<Setting> Each>
  void expect(const std::vector<Each>& settings) {
    for (const Setting& setting : settings) expect(setting.name, setting.place);
  }
  void mark_found(const std::string& name, const Place& place) { found_.emplace(place.line, name); }
  /// The first of `settings` that is for the shader's `names`, or null. It marks every such one.
  template <std::derived_from<Setting> Each = Setting>
  const Each* find(const std::vector<Each>& settings, const shader::Names& names) {
    offered_.insert(names.best());
    const Each* first = nullptr;
    for (const Each& setting : settings) {
      if (!names.has(setting.name)) continue;
      mark_found(setting.name, setting.place);
      if (first == nullptr) first = &setting;
    }
    return first;
  }
  /// Marks every one of `settings` that has this name.
  void accept(const Settings& settings, const std::string& name);

  /// Adds a fault for each name that was never found.
  void report_unknown(Faults& faults) const;

 private:
  using Key = std::pair<std::uint32_t, std::string>;
  std::string kind_;
  std::map<Key, Place> expected_;
  std::set<Key> found_;
  std::set<std::string> offered_;
};

}  // namespace vkbench::manifest
