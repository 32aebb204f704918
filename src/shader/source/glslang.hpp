#pragma once

#include "shader/source/source.hpp"

namespace vkbench::shader {

/// The built-in compiler's name and version, such as "glslang 12.0.0".
std::string glslang_version();

/// `text` is the content of `path`. The options must give the language, and for HLSL the entry
/// point. Throws UsageError, with the compiler's files and lines.
Code compile_with_glslang(const std::filesystem::path& path, const std::string& text,
                          const SourceOptions& options);

/// The errors in glslang's log and their likely cause, each after a line break.
std::string explain_compile_errors(const std::string& log, std::string_view preprocessed,
                                   const SourceOptions& options);

}  // namespace vkbench::shader
