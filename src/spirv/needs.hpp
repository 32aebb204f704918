#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spirv/constants.hpp"
#include "vkbench/commands.hpp"

namespace vkbench::spirv {

/// Something that takes a feature of the device, though no capability declares it.
enum class Usage : std::uint8_t {
  extended_subgroup_types,
  workgroup_size_by_id,
  scalar_block_layout,
  initialised_shared_memory,
};

/// What a shader asks of a device.
struct Needs {
  std::uint32_t spirv_minor_version = 0;
  std::vector<std::uint32_t> capabilities;
  std::vector<std::string> extensions;  ///< SPIR-V's
  std::vector<Usage> usages;
  Extent workgroup{1, 1, 1};
  std::uint64_t shared_bytes = 0;
  /// Such as "a shared array", if its size could not be worked out and so is not counted above.
  std::string_view unsized;
  bool loops = false;
  bool declares_grid_size = false;  ///< gl_NumWorkGroups
};

/// One pass over `words`, which must be valid. It takes microseconds, so it can run at start-up.
Needs find_needs(std::span<const std::uint32_t> words, std::string_view entry,
                 const Specialisation& specialisation = {});

/// As the SPIR-V specification spells it.
std::string capability_name(std::uint32_t capability);

}  // namespace vkbench::spirv
