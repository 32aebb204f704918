#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "spirv/interface.hpp"
#include "vkbench/device.hpp"

namespace vkbench::spirv {

/// What a shader asks of a device.
struct Needs {
  std::uint32_t spirv_minor_version = 0;
  std::vector<std::uint32_t> capabilities;
  std::vector<std::string> extensions;  ///< SPIR-V's
  std::vector<std::string> features;    ///< Those that no capability declares
  Extent workgroup{1, 1, 1};
  std::uint64_t shared_bytes = 0;
  bool loops = false;
};

/// `words` must be valid, with no specialisation constants left. Throws UsageError.
Needs find_needs(const Words& words, const std::string& entry);

/// The first thing that `device` lacks, as words that follow the shader's name; empty if none.
std::string unmet_need(const Needs& needs, const DeviceInfo& device);

}  // namespace vkbench::spirv
