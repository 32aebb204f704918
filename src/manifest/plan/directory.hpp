#pragma once

#include "manifest/plan/scope.hpp"

namespace vkbench::manifest {

/// One buffer or image of an entry. They sort in the manifest's order.
struct Element {
  const ResourceEntry* entry;
  std::optional<std::uint32_t> index{};  ///< If the entry is an array

  /// The entry's name with any index, such as `planes[2]`.
  std::string name() const;
  /// This element's share of its entry's `files`: one at most, unless it has levels.
  std::vector<ContentFile> files_among(const std::vector<ContentFile>& files) const;

  auto operator<=>(const Element&) const = default;
};

/// Finds a manifest's buffers and images by name, for one combination. It throws Fault.
class Directory {
 public:
  /// Both arguments must outlive the directory.
  Directory(const Manifest& manifest, const Scope& scope) : manifest_(&manifest), scope_(&scope) {}

  /// The entry that has one of `names`, or null.
  const ResourceEntry* find(const shader::Names& names) const;
  /// An entry that gives no array length keeps the first `shaders_length` that is passed for it.
  std::vector<Element> elements_of(const ResourceEntry& entry, std::uint32_t shaders_length = 0);
  /// The elements that a setting's values name, as whole entries or singly, as in `planes[2]`.
  std::vector<Element> named_by(const Setting& setting, std::uint32_t shaders_length = 0);

 private:
  const Manifest* manifest_;
  const Scope* scope_;
  std::map<const ResourceEntry*, std::vector<Element>> elements_;
};

}  // namespace vkbench::manifest
