#pragma once

#include <functional>
#include <optional>
#include <string>

#include "shader/hlsl/token_list.hpp"
#include "shader/words.hpp"

// glslang gives some of HLSL the meaning that it has in GLSL, and says nothing.
// docs/reference/shader-sources.md lists what is mended and what is refused.
namespace vkbench::shader::hlsl {

/// glslang's printed syntax trees of a source.
struct PrintedTrees {
  std::string whole;
  std::string reached;  ///< Without the functions that nothing calls
};
/// Has glslang print a source's trees. Gives nothing if the source does not compile.
using PrintTrees = std::function<std::optional<PrintedTrees>(const std::string& source)>;

/// The source rewritten so that glslang compiles what it means; empty if it does already. The
/// tokens must be those of one that compiles. Throws UsageError, with the line, where no rewriting
/// will do.
std::string mend_source(const TokenList& tokens, bool formatless_images,
                        const PrintTrees& print_trees);

/// Corrects glslang's SPIR-V for HLSL where it has GLSL's meaning. The words need not be valid.
Words mend_code(Words words);

inline constexpr const char* use_dxc = "or have DXC compile it, with the manifest's `compile` key";

}  // namespace vkbench::shader::hlsl
