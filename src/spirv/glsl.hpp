#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "spirv/interface.hpp"
#include "vkbench/units.hpp"

namespace vkbench::spirv {

inline constexpr std::uint64_t largest_shader_bytes = 16 * MiB;

struct GlslOptions {
  std::map<std::string, std::string> defines{};
  std::vector<std::filesystem::path> include_folders{};  ///< Tried after the includer's own
};

/// A compute shader for Vulkan 1.1. Throws UsageError, with the compiler's files and lines.
Words compile_glsl(const std::filesystem::path& path, const GlslOptions& options);

}  // namespace vkbench::spirv
