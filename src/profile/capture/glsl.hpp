#pragma once

#include <string>

#include "shader/words.hpp"

namespace vkbench::profile {

/// The kernel as GLSL, with the names that its manifest uses. Throws Unsupported.
std::string to_glsl(const shader::Words& words, const std::string& entry);

}  // namespace vkbench::profile
