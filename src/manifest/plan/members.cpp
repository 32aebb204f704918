#include "manifest/plan/members.hpp"

#include <fmt/format.h>

namespace vkbench::manifest {
namespace {

constexpr std::string_view component_names = "xyzw", channel_names = "rgba";

std::optional<std::size_t> component_named(std::string_view name) {
  const std::size_t index = std::min(component_names.find(name), channel_names.find(name));
  return name.size() == 1 && index != name.npos ? std::optional(index) : std::nullopt;
}

/// A block's field ends with the axes of a matrix's columns and a vector's components.
bool is_vector(const shader::Field& field) {
  return field.axes.size() >= 2 && field.axes.back().count > 1;
}

std::vector<shader::Field> members_named(const std::string& name, const shader::Layout& layout) {
  const auto is_within = [&](const std::string& path) {
    return ('.' + path + '.').find('.' + name + '.') != path.npos;
  };
  std::vector<shader::Field> members;
  for (const shader::Field& field : layout.fields)
    if (!name.empty() && (is_within(field.name) || is_within(field.alias)))
      members.push_back(field);
  return members;
}

}  // namespace

std::optional<shader::Field> as_addresses(shader::Field field) {
  if (field.type.is_real()) return std::nullopt;
  if (field.type.bytes == 8) return field;
  if (field.type.bytes != 4 || field.axes.back().count != 2 || field.axes.back().stride != 4)
    return std::nullopt;
  field.axes.back().count = 1;  // A uvec2
  field.type = {.bytes = 8};
  return field;
}

std::vector<shader::Field> parts_named(const std::string& name, const shader::Layout& layout,
                                       const std::string& owner, const Place& place) {
  const std::size_t dot = name.rfind('.');
  const std::optional<std::size_t> component = component_named(name.substr(dot + 1));
  std::vector<shader::Field> parts = members_named(name, layout);
  // In `vec4 y[]`, y is the whole, which nobody means.
  if (!parts.empty() && (layout.fields.size() > 1 || !component || !is_vector(parts.front())))
    return parts;

  parts.clear();
  if (component) {
    for (shader::Field field :
         dot == name.npos ? layout.fields : members_named(name.substr(0, dot), layout)) {
      if (field.axes.size() == 1 && field.name == std::string{channel_names[*component]})
        parts.push_back(field);
      if (!is_vector(field) || *component >= field.axes.back().count) continue;
      field.offset += *component * field.axes.back().stride;
      field.axes.back().count = 1;
      parts.push_back(std::move(field));
    }
  }
  if (parts.empty())
    place.refuse(fmt::format("'{}' has no member or component '{}'; it has {}", owner, name,
                             names_of_fields(layout.fields)));
  if (dot == name.npos && parts.front().name != parts.back().name)
    place.refuse(
        fmt::format("several members of '{0}' have a component {1}; say which, as in '{2}.{1}'",
                    owner, name, parts.front().name));
  return parts;
}

std::string names_of_fields(std::span<const shader::Field> fields) {
  std::vector<std::string> names;
  for (const shader::Field& field : fields)
    if (std::ranges::count(names, field.name) == 0) names.push_back(field.name);
  return fmt::format("'{}'", fmt::join(names, "', '"));
}

std::vector<std::string> MemberValues::keys_for(const shader::Field& field) {
  std::vector<std::string> keys;
  for (const std::string& name : {field.name, field.alias})
    if (!name.empty()) keys.insert(keys.end(), {name, name + ".address", name + ".offset"});
  return keys;
}

std::optional<MemberValues> MemberValues::find(const Settings& settings, const shader::Field& field,
                                               const Scope& scope, Directory& directory) {
  std::optional<MemberValues> values = find_as(field.name, settings, field, scope, directory);
  return values || field.alias.empty() ? values
                                       : find_as(field.alias, settings, field, scope, directory);
}

std::optional<MemberValues> MemberValues::find_as(const std::string& name, const Settings& settings,
                                                  const shader::Field& field, const Scope& scope,
                                                  Directory& directory) {
  const std::string address_key = name + ".address";
  const std::string offset_key = name + ".offset";
  const auto own = std::ranges::find(settings, name, &Setting::name);
  const auto address = std::ranges::find(settings, address_key, &Setting::name);
  if (own == address) return std::nullopt;
  if (address < own) {
    // A dispatch's own address does not take the offset of the top level's.
    const auto next = std::ranges::find(address + 1, settings.end(), address_key, &Setting::name);
    const auto offset = std::ranges::find(settings.begin(), next, offset_key, &Setting::name);
    MemberValues values(field, *address);
    values.read_addresses(*address, offset != next ? &*offset : nullptr, scope, directory);
    return values;
  }
  MemberValues values(field, *own);
  for (std::size_t index = 0; index < own->values.size(); ++index)
    values.bits_.push_back(scope.bits(*own, field.type, index));
  if (field.pointer_type != 0 && std::ranges::max(values.bits_) != 0)
    own->place.refuse(fmt::format(
        "'{0}' is a buffer's address, not a number; write {0} = {{ address = \"BUFFER\" }}",
        field.name));
  return values;
}

void MemberValues::read_addresses(const Setting& address, const Setting* offset, const Scope& scope,
                                  Directory& directory) {
  const std::optional<shader::Field> wide = as_addresses(field_);
  if (!wide)
    place_.refuse(
        fmt::format("'{}' is {} in the shader, and an address takes 64 bits; give it a number",
                    field_.name, field_.type.name()));
  field_ = *wide;
  targets_ = directory.named_by(address);
  is_list_ = is_list_ || targets_.size() > 1;
  for (const Element& target : targets_)
    if (target.entry->is_image)
      place_.refuse(
          fmt::format("'{}' is an image, and has no address; name a buffer", target.name()));
  if (offset != nullptr && offset->listed && offset->values.size() != targets_.size())
    offset->place.refuse("give one offset, or one for each address");
  for (std::size_t index = 0; index < targets_.size(); ++index)
    bits_.push_back(offset != nullptr ? scope.offset(*offset, offset->listed ? index : 0) : 0);
}

void MemberValues::require_fit(std::uint64_t size) const {
  constexpr std::uint64_t most_addresses = 1 << 16;
  const std::uint64_t count = field_.count(size);
  if (is_list_ && bits_.size() != count)
    place_.refuse(fmt::format("'{}' has {} values here, but {} in the shader", field_.name,
                              bits_.size(), count));
  if (!targets_.empty() && count > most_addresses)
    place_.refuse(fmt::format("'{}' has {} addresses, and the limit is {}; make it shorter",
                              field_.name, count, most_addresses));
}

void MemberValues::store(std::span<std::byte> block) const {
  std::size_t next = 0;
  field_.for_each(block.size(), [&](std::uint64_t at) {
    field_.type.store(block, at, bits_[next++ % bits_.size()]);
  });
}

void MemberValues::add_addresses(std::uint64_t size, std::vector<NamedAddress>& addresses) const {
  if (targets_.empty()) return;
  std::size_t next = 0;
  field_.for_each(size, [&](std::uint64_t at) {
    addresses.push_back({at, targets_[next++ % targets_.size()].name()});
  });
}

}  // namespace vkbench::manifest
