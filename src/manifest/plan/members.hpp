#pragma once

#include "manifest/plan/directory.hpp"
#include "manifest/plan/plan.hpp"

namespace vkbench::manifest {

/// What a manifest gives to one member of a block: numbers, or the addresses of buffers.
class MemberValues {
 public:
  /// The keys that speak of a member: its names, and those of an address and its offset.
  static std::vector<std::string> keys_for(const shader::Field& field);
  /// The values that `settings` give to `field`, if any. Throws Fault.
  static std::optional<MemberValues> find(const Settings& settings, const shader::Field& field,
                                          const Scope& scope, Directory& directory);

  const shader::Field& field() const { return field_; }
  /// The member's numbers, or each address's offset.
  const std::vector<std::uint64_t>& bits() const { return bits_; }
  const std::vector<Element>& targets() const { return targets_; }
  /// False if one value stands for all of the member.
  bool is_list() const { return is_list_; }

  /// Throws Fault unless the member has as many values in a block of `size` bytes.
  void require_fit(std::uint64_t size) const;
  void store(std::span<std::byte> block) const;
  void add_addresses(std::uint64_t size, std::vector<NamedAddress>& addresses) const;

 private:
  MemberValues(shader::Field field, const Setting& setting)
      : field_(std::move(field)), place_(setting.place), is_list_(setting.listed) {}
  static std::optional<MemberValues> find_as(const std::string& name, const Settings& settings,
                                             const shader::Field& field, const Scope& scope,
                                             Directory& directory);
  void read_addresses(const Setting& address, const Setting* offset, const Scope& scope,
                      Directory& directory);

  shader::Field field_;
  Place place_;
  bool is_list_;
  std::vector<std::uint64_t> bits_;
  std::vector<Element> targets_;
};

/// The parts of `layout` that `name` stands for: a member, by any end of its dotted name or with
/// all that is inside it; or a component or a channel, as in `w` or `position.w`. Throws Fault at
/// `place` if there are none.
std::vector<shader::Field> parts_named(const std::string& name, const shader::Layout& layout,
                                       const std::string& owner, const Place& place);
/// The fields' names in quotes, as a list.
std::string names_of_fields(std::span<const shader::Field> fields);

/// The field as an array of 64-bit addresses; empty if its type cannot hold one.
std::optional<shader::Field> as_addresses(shader::Field field);

}  // namespace vkbench::manifest
