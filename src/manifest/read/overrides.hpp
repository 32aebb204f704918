#pragma once

#include "manifest/read/section.hpp"

namespace vkbench::manifest {

/// Makes each setting that an override names a list of its values, and marks that as applied.
void apply_overrides(std::span<Override> overrides, toml::table& top);

}  // namespace vkbench::manifest
