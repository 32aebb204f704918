#pragma once

#include "manifest/plan/scope.hpp"

namespace vkbench::manifest {

/// One buffer or image of an entry. They sort in the manifest's order.
struct Element {
  const ResourceEntry* entry;
  std::optional<std::uint32_t> index{};  ///< If the entry is an array

  /// Such as `planes[2]`.
  std::string name() const;
  /// Its own among an entry's files; null if there are none.
  const ContentFile* file_among(const std::vector<ContentFile>& files) const;

  auto operator<=>(const Element&) const = default;
};

/// Finds a manifest's buffers and images by name, for one combination. It throws Fault.
class Directory {
 public:
  /// Both must outlive it.
  Directory(const Manifest& manifest, const Scope& scope) : manifest_(&manifest), scope_(&scope) {}

  /// Null if there is none.
  const ResourceEntry* find(const shader::Names& names) const;
  /// An entry that does not say how many it has takes the first `shaders_length` that it is given.
  std::vector<Element> elements_of(const ResourceEntry& entry, std::uint32_t shaders_length = 0);
  /// All that a setting's values name: whole entries, or elements such as `planes[2]`.
  std::vector<Element> named_by(const Setting& setting, std::uint32_t shaders_length = 0);

 private:
  const Manifest* manifest_;
  const Scope* scope_;
  std::map<const ResourceEntry*, std::vector<Element>> elements_;
};

}  // namespace vkbench::manifest
