#pragma once

#include <string_view>

namespace vkbench {

/// For a shader that is newer than the tools or the headers that vkbench was built with.
inline constexpr std::string_view newer_tools_remedy =
    "build vkbench with newer ones, as \"Newer tools\" in docs/shader-sources.md describes";

}  // namespace vkbench
