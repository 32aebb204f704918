#include "manifest/plan/members.hpp"

#include <fmt/format.h>

namespace vkbench::manifest {

std::optional<shader::Field> as_addresses(shader::Field field) {
  if (field.type.is_real()) return std::nullopt;
  if (field.type.bytes == 8) return field;
  if (field.type.bytes != 4 || field.axes.back().count != 2 || field.axes.back().stride != 4)
    return std::nullopt;
  field.axes.back().count = 1;  // A uvec2
  field.type = {.bytes = 8};
  return field;
}

std::array<std::string, 3> MemberValues::keys_for(const shader::Field& field) {
  return {field.name, field.name + ".address", field.name + ".offset"};
}

std::optional<MemberValues> MemberValues::find(const Settings& settings, const shader::Field& field,
                                               const Scope& scope, Directory& directory) {
  const auto [own_key, address_key, offset_key] = keys_for(field);
  const auto own = std::ranges::find(settings, own_key, &Setting::name);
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
