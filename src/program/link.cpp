#include "program/link.hpp"

#include <cstring>

namespace vkbench::program {
namespace {

void add_addresses(std::span<const AddressSlot> slots,
                   const std::map<std::uint32_t, std::uint64_t>& addresses,
                   std::span<std::byte> bytes) {
  for (const AddressSlot& slot : slots) {
    std::uint64_t address = 0;
    std::memcpy(&address, &bytes[slot.at], sizeof address);
    address += addresses.at(slot.resource);
    std::memcpy(&bytes[slot.at], &address, sizeof address);
  }
}

}  // namespace

Program linked(Program program, const std::map<std::uint32_t, std::uint64_t>& addresses) {
  for (Resource& resource : program.resources) {
    if (resource.addresses.empty()) continue;
    resource.initial = Data(resource.bytes(), [unlinked = *resource.initial, addresses,
                                               slots = resource.addresses](auto bytes) {
      std::ranges::copy(*unlinked.load(), bytes.begin());
      add_addresses(slots, addresses, bytes);
    });
  }
  for (Step& step : std::get<DeviceWork>(program.work).steps)
    if (auto* dispatch = std::get_if<Dispatch>(&step.command))
      add_addresses(dispatch->push_addresses, addresses,
                    std::as_writable_bytes(std::span(dispatch->push)));
  return program;
}

}  // namespace vkbench::program
