#pragma once

#include <string>

#include "shader/source/source.hpp"

namespace vkbench::shader {

/// The errors in glslang's log and their likely cause, each after a line break.
std::string explain_compile_errors(const std::string& log, std::string_view preprocessed,
                                   const SourceOptions& options);

}  // namespace vkbench::shader
