#pragma once

#include "manifest/read/manifest.hpp"
#include "shader/module.hpp"

namespace vkbench::manifest {

/// A value for each specialisation constant of a module, with which it is valid.
struct StartingConstants {
  std::shared_ptr<const shader::Kernel> kernel;
  std::vector<std::string> lines;  ///< One of TOML for each of the module's constants
};

/// Marks each of the `overrides` that it uses as applied. Throws UsageError.
StartingConstants starting_constants(const shader::Module& module, std::span<Override> overrides);

/// The values as TOML: one, or a list.
std::string values_text(const Override& given);

}  // namespace vkbench::manifest
