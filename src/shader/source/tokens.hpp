#pragma once

#include <string_view>
#include <vector>

namespace vkbench::shader {

/// A word, a number, or one other character.
struct Token {
  std::string_view text;
  std::size_t line = 1;

  bool is_name() const;
};

/// The tokens of GLSL or HLSL, without its comments. They are fit only for hints and guesses.
std::vector<Token> tokenise(std::string_view source);

}  // namespace vkbench::shader
