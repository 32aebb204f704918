#include "shader/source/tokens.hpp"

#include <algorithm>
#include <cctype>

namespace vkbench::shader {

bool Token::is_name() const {
  return std::isalpha(static_cast<unsigned char>(text.front())) != 0 || text.front() == '_';
}

std::vector<Token> tokenise(std::string_view source) {
  const auto in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<Token> tokens;
  for (std::size_t line = 1; !source.empty();) {
    const auto through = [&](std::string_view end) {
      return std::min(source.find(end, 2), source.size()) + end.size();
    };
    const std::size_t word = std::ranges::find_if_not(source, in_word) - source.begin();
    const std::size_t comment = source.starts_with("//")   ? through("\n")
                                : source.starts_with("/*") ? through("*/")
                                                           : 0;
    const std::string_view text = source.substr(0, std::max({word, comment, std::size_t{1}}));
    if (comment == 0 && std::isspace(static_cast<unsigned char>(text.front())) == 0)
      tokens.push_back({text, line});
    line += std::ranges::count(text, '\n');
    source.remove_prefix(text.size());
  }
  return tokens;
}

}  // namespace vkbench::shader
