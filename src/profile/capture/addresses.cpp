#include "profile/capture/addresses.hpp"

#include <fmt/core.h>

#include "manifest/plan/members.hpp"
#include "vkbench/error.hpp"

namespace vkbench::profile {
namespace {

/// Empty if the address is in no buffer.
std::optional<BufferRange> range_at(const DispatchState& state, std::uint64_t address) {
  for (const auto& [buffer, start, size] : state.addressed)
    if (address - start < size) return BufferRange{buffer, address - start, start + size - address};
  return std::nullopt;
}

}  // namespace

std::vector<AddressMember> find_addresses(const shader::Kernel& kernel, const DispatchState& state,
                                          const shader::Layout& layout,
                                          std::span<const std::byte> bytes) {
  constexpr std::uint64_t most_addresses = 1024;
  std::vector<AddressMember> members;
  for (const shader::Field& declared : layout.fields) {
    const std::optional<shader::Field> field = manifest::as_addresses(declared);
    if (!field || kernel.interface.pointees.empty()) continue;
    const shader::Pointee pointee = kernel.interface.pointee_of(declared);
    AddressMember member{declared, {}};
    std::uint64_t elsewhere = 0;
    field->for_each(bytes.size(), [&](std::uint64_t at) {
      const std::optional<BufferRange> range = range_at(state, field->type.load(bytes, at));
      if (!range) ++elsewhere;
      if (range && member.targets.size() <= most_addresses)
        member.targets.push_back({*range, pointee.layout.repeated(), true, pointee.writable});
    });
    if (member.targets.empty() || (elsewhere > 0 && declared.pointer_type == 0)) continue;
    if (elsewhere > 0 || member.targets.size() > most_addresses)
      throw Unsupported(fmt::format("'{}' holds {}, which a manifest cannot say", declared.name,
                                    elsewhere > 0
                                        ? "both addresses and null ones"
                                        : fmt::format("over {} addresses", most_addresses)));
    members.push_back(std::move(member));
  }
  return members;
}

Bytes push_bytes(const shader::Kernel& kernel, const DispatchState& state) {
  Bytes bytes = state.push;
  bytes.resize(kernel.interface.push.fixed_bytes);
  return bytes;
}

bool may_load_addresses(const shader::Kernel& kernel) {
  const auto has_room_for_one = [](const shader::Layout& layout) {
    return std::ranges::any_of(layout.fields, [](const shader::Field& field) {
      return manifest::as_addresses(field).has_value();
    });
  };
  bool may = false;
  for (const shader::Binding& binding : kernel.interface.bindings)
    may |= binding.used && has_room_for_one(binding.layout);
  for (const auto& [type, pointee] : kernel.interface.pointees)
    may |= has_room_for_one(pointee.layout);
  return may && !kernel.interface.pointees.empty();
}

std::uint64_t bytes_with_valid_pointers(const DispatchState& state, const shader::Layout& layout,
                                        std::span<const std::byte> bytes) {
  const std::uint64_t with_one = layout.fixed_bytes + layout.element_bytes;
  std::uint64_t end = bytes.size();
  for (const shader::Field& field : layout.fields) {
    if (field.pointer_type == 0 || layout.element_bytes == 0) continue;
    field.for_each(bytes.size(), [&](std::uint64_t at) {
      if (at >= with_one && at < end && !range_at(state, field.type.load(bytes, at)))
        end = at - (at - layout.fixed_bytes) % layout.element_bytes;
    });
  }
  return end;
}

}  // namespace vkbench::profile
