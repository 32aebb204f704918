#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "manifest/read/manifest.hpp"

namespace vkbench::manifest {

/// What the command line says of a shader.
struct StarterOptions {
  shader::SourceOptions source{};
  std::optional<shader::Target> target{};  ///< By default, the earliest that it compiles for
  std::vector<std::string> entries{};      ///< By default, all that it has
  std::vector<Override> overrides{};       ///< For its constants, and for the size `n`
};

/// A manifest, to be saved beside `shader`, that lacks only a reference. Throws UsageError.
std::string starter_manifest(const std::filesystem::path& shader, const StarterOptions& options);

}  // namespace vkbench::manifest
