#pragma once

#include <stdexcept>

#include "program/program.hpp"
#include "vkbench/probe.hpp"

// What a case needs of a Bench for more than buffers, and how the harness has it filled in.
namespace vkbench::program {

/// A probe declared something that cannot be run anywhere.
struct MalformedCase : std::logic_error {
  using std::logic_error::logic_error;
};

/// The descriptor, or the array of them, at one binding.
struct Binding {
  std::uint32_t set = 0;
  std::uint32_t number = 0;
  DescriptorType type = DescriptorType::storage_buffer;
  std::vector<Descriptor> descriptors{};
};

/// What a dispatch is given besides Dispatch::buffers.
struct Bindings {
  std::vector<Binding> bindings{};
  std::vector<AddressSlot> push_addresses{};
  std::optional<Buffer> indirect{};  ///< Where the device reads the grid from
};

/// A user's kernel, as a shader that a case can dispatch.
Shader shader_of(std::shared_ptr<const shader::Kernel> kernel);

/// What `prepare` declares for `device`. It allocates nothing and checks no limit. Throws
/// MalformedCase, and whatever `prepare` throws.
Program build(const Prepare& prepare, const DeviceInfo& device, Bench::FitsInRegisters fits = {});

}  // namespace vkbench::program
