#pragma once

#include <string>

#include "spirv/source/source.hpp"

namespace vkbench::spirv {

/// The errors in glslang's log and their likely cause, each after a line break.
std::string explain_compile_errors(const std::string& log, std::string_view preprocessed,
                                   const SourceOptions& options);

}  // namespace vkbench::spirv
