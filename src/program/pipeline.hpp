#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "shader/interface.hpp"
#include "shader/needs.hpp"

namespace vkbench::program {

using shader::DescriptorType;

/// Where a shader looks for a descriptor, or an array of them.
struct DescriptorSlot {
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  DescriptorType type = DescriptorType::storage_buffer;
  std::uint32_t count = 1;

  auto operator<=>(const DescriptorSlot&) const = default;
};

/// All that a driver is told when it compiles a shader. It is compiled from this alone, so nothing
/// that matters can be left out of the comparison.
struct PipelineKey {
  const std::uint32_t* code = nullptr;
  std::size_t code_words = 0;
  std::string entry{};
  shader::Specialisation constants{};
  std::vector<DescriptorSlot> slots{};
  std::uint32_t push_bytes = 0;
  std::uint32_t subgroup_size = 0;  ///< 0 if any will do

  auto operator<=>(const PipelineKey&) const = default;
};

struct Pipeline {
  PipelineKey key;
  std::string name{};
  shader::Needs needs{};
  std::shared_ptr<const shader::Kernel> kernel{};  ///< A user's code; null if it is built in
};

}  // namespace vkbench::program
