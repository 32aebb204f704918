#pragma once

#include "profile/capture/reach.hpp"

// Device addresses, in push constants and in buffers.
namespace vkbench::profile {

/// A member of a block, and where each of its values leads.
struct AddressMember {
  shader::Field field;
  std::vector<BufferUse> targets;  ///< Each reaches from the address to the end of its buffer
};

/// The members of `layout` that hold addresses in `bytes`. A member that is null throughout is a
/// mere number. Throws Unsupported for addresses that a manifest cannot give.
std::vector<AddressMember> find_addresses(const shader::Kernel& kernel, const DispatchState& state,
                                          const shader::Layout& layout,
                                          std::span<const std::byte> bytes);

/// The push constants, with zeros where the program set none.
Bytes push_bytes(const shader::Kernel& kernel, const DispatchState& state);

/// True if the kernel may load addresses from memory, so that any buffer with one may be reached.
bool may_load_addresses(const shader::Kernel& kernel);

/// How much of a block that holds pointers is in use: it ends before the first element whose
/// pointers lead nowhere. An address does not say how long its array is.
std::uint64_t bytes_with_valid_pointers(const DispatchState& state, const shader::Layout& layout,
                                        std::span<const std::byte> bytes);

}  // namespace vkbench::profile
