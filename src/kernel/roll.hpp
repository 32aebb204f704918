#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "kernel/manifest.hpp"
#include "spirv/interface.hpp"

namespace vkbench::kernel {

/// The names of one kind that a manifest gives, against those that its shaders have. A name is
/// misspelt only if no shader has it in any combination, so the roll is called after them all.
class Roll {
 public:
  explicit Roll(std::string kind) : kind_(std::move(kind)) {}

  void expect(const std::string& name, const Place& place);
  void expect(const Settings& settings);
  void tick(const std::string& name, const Place& place) { ticked_.emplace(place.line, name); }
  /// The first of `settings` that is for the shader's `names`, or null. It ticks every such one.
  const Setting* find(const Settings& settings, const spirv::Names& names);
  /// For something that a shader needs and the manifest lacks.
  void miss(const Place& place, std::string message);

  /// Throws UsageError for a name never ticked, or else for a miss, which the first often explains.
  void call() const;

 private:
  using Key = std::pair<std::uint32_t, std::string>;
  std::string kind_;
  std::map<Key, Place> expected_;
  std::set<Key> ticked_;
  std::set<std::string> offered_;
  std::optional<std::pair<Place, std::string>> missed_;
};

}  // namespace vkbench::kernel
