#include "manifest/plan/directory.hpp"

#include <fmt/format.h>

namespace vkbench::manifest {

std::string Element::name() const {
  return index ? fmt::format("{}[{}]", entry->name, *index) : entry->name;
}

std::vector<ContentFile> Element::files_among(const std::vector<ContentFile>& files) const {
  if (entry->levels || files.size() < 2) return files;
  return {files.at(index.value_or(0))};
}

const ResourceEntry* Directory::find(const shader::Names& names) const {
  const std::vector<ResourceEntry>& entries = manifest_->resources;
  for (const std::string& name : names.all)
    if (const auto entry = std::ranges::find(entries, name, &ResourceEntry::name);
        entry != entries.end())
      return &*entry;
  return nullptr;
}

std::vector<Element> Directory::elements_of(const ResourceEntry& entry,
                                            std::uint32_t shaders_length) {
  constexpr std::uint64_t longest_array = 4096;
  if (elements_.contains(&entry)) return elements_.at(&entry);
  const std::size_t files = entry.levels ? 0 : std::max(entry.files.size(), entry.expected.size());
  const std::uint64_t length = entry.array ? scope_->count(*entry.array)
                               : files > 1 ? files
                                           : shaders_length;
  if (length > longest_array)
    entry.place.refuse(fmt::format("'{}' is an array of {}, and the limit is {}; make it shorter",
                                   entry.name, length, longest_array));
  for (const std::size_t given : {entry.files.size(), entry.expected.size()})
    if (files > 1 && given > 1 && given != length)
      entry.place.refuse(
          fmt::format("'{}' is an array of {}, and a list has {} files; give one for each",
                      entry.name, length, given));
  std::vector<Element>& elements = elements_[&entry];
  for (std::uint32_t index = 0; index < length; ++index) elements.push_back({&entry, index});
  if (elements.empty()) elements.push_back({&entry});
  return elements;
}

std::vector<Element> Directory::named_by(const Setting& setting, std::uint32_t shaders_length) {
  std::vector<Element> named;
  for (const Literal& value : setting.values) {
    const std::string name = literal_text(value);
    const ResourceEntry* entry = find({{name, name.substr(0, name.find('['))}});
    if (entry == nullptr)
      setting.place.refuse(
          fmt::format("there is no [buffers.{0}] or [images.{0}]; add one, or correct the name",
                      toml_key(name)));
    const std::size_t before = named.size();
    for (const Element& element : elements_of(*entry, setting.listed ? 0 : shaders_length))
      if (name == entry->name || name == element.name()) named.push_back(element);
    if (named.size() == before)
      setting.place.refuse(
          fmt::format("there is no '{}'; check the `array` of '{}'", name, entry->name));
  }
  return named;
}

}  // namespace vkbench::manifest
