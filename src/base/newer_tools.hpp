#pragma once

#include <string_view>

namespace vkbench {

/// The advice to give when a shader is newer than the tools or headers that vkbench was built with.
inline constexpr std::string_view newer_tools_remedy =
    "build vkbench with newer ones, as \"Newer tools\" in docs/reference/shader-sources.md "
    "describes";

}  // namespace vkbench
